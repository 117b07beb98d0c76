package dev.quern.warehouse;

import dev.quern.model.table.DataType;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What SQL that was written for an engine means, where that differs between engines. Converting
 * such SQL to a metric view needs this to give the same values.
 *
 * @param sameFunctions the functions, beyond those common to all engines, that mean what they do in
 *     a definition
 * @param unsizedDecimal the type of a bare {@code DECIMAL}; null if it keeps every digit
 */
public record NativeSql(
    Set<Trait> traits, Set<String> sameFunctions, @Nullable DataType unsizedDecimal) {
  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  public enum Trait {
    /** Dividing two integers drops the remainder. */
    INTEGER_DIVISION,
    /** {@code //} is the division that drops the remainder. */
    DOUBLE_SLASH_DIVISION,
    /** A quotient or an average of decimals has no more places than its operands. */
    QUOTIENTS_KEEP_SCALE,
    /** A quotient or an average of decimals is computed as a double. */
    QUOTIENTS_ARE_DOUBLES,
    /** EXTRACT, rounding and a sum of bigints give a decimal, even of whole numbers. */
    WHOLE_RESULTS_ARE_DECIMALS,
    /** Rounding a double to some places goes by its binary value, and not by how it is spelt. */
    ROUNDS_DOUBLES_IN_BINARY,
    /** Rounding a double to a whole number takes halves to the even one. */
    ROUNDS_DOUBLES_TO_EVEN,
    /** {@code FLOAT} has 32 bits. */
    FLOAT_IS_REAL,
    /** {@code count_if} is a sum, and so NULL where no row has a known value. */
    COUNT_IF_IS_SUM,
    /** Subtracting two dates gives an interval. */
    DATE_DIFFERENCE_IS_INTERVAL,
    /** The day of the week is 7 on a Sunday, and not 0. */
    SUNDAY_IS_SEVEN,
    /** {@code concat} passes over NULLs. */
    CONCAT_SKIPS_NULLS,
    /** A backslash is the escape character of LIKE unless another is named. */
    BACKSLASH_ESCAPES_LIKE,
    /** NULLs sort last in descending order too. */
    NULLS_SORT_LAST,
    /** Text sorts by a collation, and not by code point. */
    TEXT_SORTS_BY_COLLATION,
    /** {@code ORDER BY ALL} is valid. */
    ORDER_BY_ALL
  }
}
