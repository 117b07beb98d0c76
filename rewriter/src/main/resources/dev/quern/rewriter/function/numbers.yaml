abs(number) -> number:
  sql: abs({0})
  examples: ["abs(-2.50), abs(-3) => 2.50 | 3"]
ceil(number) -> whole:
  sql: ceil({0})
  examples: ["ceil(9.99), ceil(-1.5e0), ceil(9007199254740993) => 10 | -1.0 | 9007199254740993"]
ceiling(number) -> whole:
  sql: ceil({0})
  examples: ["ceiling(0.1) => 1"]
floor(number) -> whole:
  sql: floor({0})
  examples: ["floor(-9.01), floor(1.5e0) => -10 | 1.0"]
trunc(number) -> whole:
  sql: trunc({0})
  trino: truncate({0})
  examples: ["trunc(-9.99), trunc(1.9e0) => -9 | 1.0"]
sign(number) -> integer:
  sql: sign({0})
  examples: ["sign(-0.5), sign(0), sign(2e0) => -1 | 0 | 1"]
sqrt(double) -> double:
  sql: sqrt(CASE WHEN {0} >= 0 THEN {0} END)
  examples: ["sqrt(6.25), sqrt(-1) => 2.5 | NULL"]
exp(double) -> double:
  sql: exp({0})
  examples: ["exp(1) => 2.718281828"]
ln(double) -> double:
  sql: ln(CASE WHEN {0} > 0 THEN {0} END)
  examples: ["ln(10), ln(0) => 2.302585093 | NULL"]
log10(double) -> double:
  sql: log10(CASE WHEN {0} > 0 THEN {0} END)
  examples: ["log10(1000), log(100), log10(0) => 3.0 | 2.0 | NULL"]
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
  sql: asin(CASE WHEN abs({0}) <= 1 THEN {0} END)
  examples: ["asin(1), asin(2) => 1.570796327 | NULL"]
acos(double) -> double:
  sql: acos(CASE WHEN abs({0}) <= 1 THEN {0} END)
  examples: ["acos(0), acos(2) => 1.570796327 | NULL"]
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
