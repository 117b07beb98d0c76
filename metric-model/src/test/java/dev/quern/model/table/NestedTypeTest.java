package dev.quern.model.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NestedTypeTest {
  private static final DataType ORDER =
      NestedType.struct(
          List.of(
              new Column("a \"b\", (c", NestedType.array(DataType.DATE)),
              new Column("m", NestedType.map(DataType.TEXT, DataType.TEXT_ARRAY))));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "STRUCT(\"a \"\"b\"\", (c\" DATE[], m MAP(TEXT, TEXT[]))",
        "row(\"a \"\"b\"\", (c\" array(date), m map(text, array(text)))"
      })
  void readsEachEnginesSpelling(String text) {
    assertThat(parse(text)).isEqualTo(ORDER);
  }

  @Test
  void readsItsOwnText() {
    assertThat(parse(ORDER.toString())).isEqualTo(ORDER);
  }

  private static DataType parse(String text) {
    return NestedType.parse(
        text, name -> DataType.of(DataType.Kind.valueOf(name.toUpperCase(Locale.ROOT))));
  }
}
