package dev.quern.model.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NestingTest {
  private static final DataType ORDER =
      Nesting.struct(
          List.of(
              new Column("a \"b\", (c", Nesting.array(DataType.DATE)),
              new Column("m", Nesting.map(DataType.TEXT, DataType.TEXT_ARRAY))));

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
    return Nesting.parse(
        text, name -> DataType.of(DataType.Kind.valueOf(name.toUpperCase(Locale.ROOT))));
  }
}
