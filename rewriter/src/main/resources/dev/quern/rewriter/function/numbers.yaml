abs(number) -> number:
  sql: abs({0})
  examples: ["abs(-2.50), abs(-3) => 2.50 | 3"]
ceil(number) -> whole:
  sql: ceil({0})
  examples: ["ceil(9.99), ceil(-1.5::float8), ceil(9007199254740993) => 10 | -1.0 | 9007199254740993"]
ceiling(number) -> whole:
  sql: ceil({0})
  examples: ["ceiling(0.1) => 1"]
floor(number) -> whole:
  sql: floor({0})
  examples: ["floor(-9.01), floor(1.5::float8) => -10 | 1.0"]
trunc(number) -> whole:
  sql: trunc({0})
  examples: ["trunc(-9.99), trunc(1.9::float8) => -9 | 1.0"]
rint(double) -> double:
  sql: (CASE WHEN abs({0} - trunc({0})) = 0.5 THEN 2 * round({0} / 2) ELSE round({0}) END)
  examples: ["rint(2.5), rint(-3.5), rint(0.6), round(2.5::float8) => 2.0 | -4.0 | 1.0 | 2.0"]
sign(number) -> integer:
  sql: sign({0})
  examples: ["sign(-0.5), sign(0), sign(2::float8) => -1 | 0 | 1.0"]
signum(double) -> double:
  sql: CASE WHEN {0} = CAST('NaN' AS DOUBLE PRECISION) THEN {0} ELSE sign({0}) END
  spark: ["signum(-3) => -1.0", "signum(double('NaN')) => NaN"]
sqrt(double) -> double:
  sql: sqrt(CASE WHEN {0} < 0 THEN CAST('NaN' AS DOUBLE PRECISION) ELSE {0} END)
  spark: ["sqrt(6.25) => 2.5", "sqrt(-1) => NaN"]
exp(double) -> double:
  sql: exp({0})
  examples: ["exp(1) => 2.718281828"]
ln(double) -> double:
  sql: ln(CASE WHEN {0} <= 0 THEN NULL ELSE {0} END)
  spark: ["ln(10) => 2.302585093", "ln(0) => NULL"]
log10(double) -> double:
  sql: log10(CASE WHEN {0} <= 0 THEN NULL ELSE {0} END)
  spark: ["log10(1000) => 3.0", "log10(0) => NULL"]
power(double, double) -> double:
  sql: power({0}, {1})
  examples: ["power(2, -1) => 0.5"]
cbrt(double) -> double:
  sql: cbrt({0})
  examples: ["cbrt(-27) => -3.0"]
degrees(double) -> double:
  sql: degrees({0})
  examples: ["degrees(pi()) => 180.0"]
radians(double) -> double:
  sql: radians({0})
  examples: ["radians(180) => 3.141592654"]
sin(double) -> double:
  sql: sin({0})
  examples: ["sin(1) => 0.8414709848"]
cos(double) -> double:
  sql: cos({0})
  examples: ["cos(1) => 0.5403023059"]
tan(double) -> double:
  sql: tan({0})
  examples: ["tan(1) => 1.557407725"]
cot(double) -> double:
  sql: (1 / nullif(tan({0}), 0))
  examples: ["cot(1), cot(0) => 0.6420926159 | NULL"]
asin(double) -> double:
  sql: asin(CASE WHEN abs({0}) > 1 THEN CAST('NaN' AS DOUBLE PRECISION) ELSE {0} END)
  spark: ["asin(1) => 1.570796327", "asin(2) => NaN"]
acos(double) -> double:
  sql: acos(CASE WHEN abs({0}) > 1 THEN CAST('NaN' AS DOUBLE PRECISION) ELSE {0} END)
  spark: ["acos(0) => 1.570796327", "acos(2) => NaN"]
atan(double) -> double:
  sql: atan({0})
  examples: ["atan(1) => 0.7853981634"]
atan2(double, double) -> double:
  sql: atan2({0}, {1})
  examples: ["atan2(1, -1) => 2.35619449"]
random() -> double:
  sql: random()
  random: true
  examples: ["random() < 1 => true"]
rand() -> double:
  sql: random()
  random: true
  examples: ["rand() >= 0 => true"]
# In a query these fail outside their domain.
strict_sqrt(double) -> double:
  sql: sqrt({0})
  internal: true
  examples: ["sqrt(6.25::float8) => 2.5"]
strict_ln(double) -> double:
  sql: ln({0})
  internal: true
  examples: ["ln(10), log(10, 1000) = 3 => 2.302585093 | true"]
strict_log10(double) -> double:
  sql: log10({0})
  internal: true
  examples: ["log10(1000), log(100) => 3.0 | 2.0"]
strict_asin(double) -> double:
  sql: asin({0})
  internal: true
  examples: ["asin(1) => 1.570796327"]
strict_acos(double) -> double:
  sql: acos({0})
  internal: true
  examples: ["acos(0) => 1.570796327"]
# A double times a power of ten, rounded as C prints it: by its binary value, and a true half to even.
# Where the product is rounded to a half, splitting the double (Veltkamp) tells on which side it lay.
printed_digits(double, double) -> double:
  sql: >-
    CASE WHEN abs({0} * {1}) - floor(abs({0} * {1})) <> 0.5 THEN round({0} * {1})
    ELSE coalesce({0} * {1} + 0.5 * nullif(sign(({0} * 134217729 - ({0} * 134217729 - {0})) * {1} - {0} * {1}
    + ({0} - ({0} * 134217729 - ({0} * 134217729 - {0}))) * {1}), 0), 2 * round({0} * {1} / 2)) END
  internal: true
  examples: ["to_char(1.115::float8, 'FM0.00'), to_char(0.125::float8, 'FM0.00'), to_char(0.025::float8, 'FM0.00') => 1.11 | 0.12 | 0.03"]
# Steps of casts.
int8(integer) -> integer:
  sql: CAST({0} AS TINYINT)
  internal: true
  spark: ["tinyint(abs(-127)) => 127"]
int16(integer) -> integer:
  sql: CAST({0} AS SMALLINT)
  internal: true
  examples: ["abs(-32767)::smallint => 32767"]
float32(double) -> double:
  sql: CAST(CAST({0} AS REAL) AS VARCHAR)
  internal: true
  examples: ["0.1::real = 0.1::float8, 16777217::real::int => true | 16777216"]
fifteen_digits(double) -> double:
  sql: format('{:.14e}', {0})
  internal: true
  examples: ["(0.1235::float8 * 100)::numeric(4, 1) => 12.4"]
# Java reads a number that ends in the letter of its type.
without_type_letter(text) -> text:
  sql: regexp_replace({0}, '([0-9.])[dDfF] *$', '\1')
  internal: true
  spark: ["try_cast(lower('1.5D') AS double) => 1.5", "try_cast(lower('INF') AS double) => Infinity"]
# It changes nothing, and marks a numeric of no stated size.
unsized(number) -> number:
  sql: "{0}"
  internal: true
  examples: ["floor(abs(0.29::float8)::numeric * 100) => 29"]
unsized_text(text) -> text:
  sql: regexp_replace({0}, '[.]?0*$', '')
  internal: true
  examples: ["abs(2.5::float8)::numeric::text, abs(100::float8)::numeric::text => 2.5 | 100"]
# From PostgreSQL's text of a double to Java's, which has an exponent below 0.001 and from 10,000,000.
java_notation(text) -> text:
  sql: >-
    CASE WHEN {0} ~ '^-?[0-9]{1,7}$' THEN {0} || '.0'
    WHEN {0} ~ '.*e.*' THEN regexp_replace(split_part({0}, 'e', 1), '^(-?[0-9])$', '\1.0')
    || 'E' || CAST(CAST(split_part({0}, 'e', 2) AS INTEGER) AS VARCHAR)
    WHEN {0} ~ '^-?0[.]000.*' THEN regexp_replace(regexp_replace({0}, '0[.]000([0-9])', '\1.'), '[.]$', '.0') || 'E-4'
    WHEN {0} ~ '^-?[0-9]{8,}.*' THEN regexp_replace(regexp_replace(replace({0}, '.', ''), '([0-9])', '\1.'), '([0-9])0*$', '\1')
    || 'E' || CAST(length(split_part(ltrim({0}, '-'), '.', 1)) - 1 AS VARCHAR)
    ELSE {0} END
  internal: true
  spark: ["string(0.000125D) => 1.25E-4", "string(12345678.5D) => 1.23456785E7", "string(-3D) => -3.0"]
