package dev.quern.migration.conversion;

import dev.quern.model.table.Column;
import java.util.regex.Pattern;

/** What a column is likely to be for, going by its type and its name. */
enum ColumnRole {
  DATE,
  TIME,
  /** It is something to group by. */
  LABEL,
  /** It names a thing, so it is counted and never summed. */
  IDENTIFIER,
  /** Its average means something, but its sum does not. */
  LEVEL,
  AMOUNT,
  UNUSABLE;

  private static final Pattern IDENTIFIERS =
      Pattern.compile(
          "(.*_)?(id|uuid|guid|sk|pk|fk)|id_.*|.*(?<!tur|mon|whis|hoc)key"
              + "|(.*_)?(user|customer|order|product|account|item|session|employee|store)id");
  private static final Pattern LABELS =
      Pattern.compile(
          "(.*_)?(.*code|.*number|.*priority|no|nr|num|zip|phone|sku|status|type|flag|version|rank"
              + "|year|quarter|month|week|day|weekday|hour|date|lat|latitude|lon|lng|longitude)|(is|has)_.*");
  private static final Pattern LEVELS =
      Pattern.compile(
          "(.*_)?(rate|ratio|pct|percent|percentage|avg|average|mean|per|unit_?price|unit_?cost"
              + "|age|score|rating|temperature)(_.*)?");

  static ColumnRole of(Column column) {
    String name = DraftNames.snakeCase(column.name());
    return switch (column.type().kind()) {
      case DATE -> DATE;
      case TIMESTAMP, TIMESTAMPTZ -> TIME;
      case BOOLEAN -> LABEL;
      case TEXT -> IDENTIFIERS.matcher(name).matches() ? IDENTIFIER : LABEL;
      case INTEGER, BIGINT, DECIMAL, DOUBLE -> ofNumber(name);
      case TEXT_ARRAY, INTERVAL, UNKNOWN, OTHER -> UNUSABLE;
    };
  }

  private static ColumnRole ofNumber(String name) {
    if (IDENTIFIERS.matcher(name).matches()) {
      return IDENTIFIER;
    }
    if (LEVELS.matcher(name).matches()) {
      return LEVEL;
    }
    return LABELS.matcher(name).matches() ? LABEL : AMOUNT;
  }
}
