package dev.quern.model.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextReaderTest {
  /** The emoji's second surrogate is the one that stands in for bad bytes. */
  private static final String TEXT = "a\ncafé \uFFFD 🐀\n";

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void readsUnicodeWithOrWithoutAByteOrderMark(String encoding) throws IOException {
    assertThat(read(TEXT.getBytes(encoding))).isEqualTo(TEXT);
    assertThat(read(("\uFEFF" + TEXT).getBytes(encoding))).isEqualTo(TEXT);
  }

  @Test
  void namesTheLineOfABadByteFarIntoTheFile() {
    byte[] bytes = ("plain\n".repeat(50_000) + "café\n").getBytes(ISO_8859_1);

    assertThatThrownBy(() -> read(bytes)).hasMessage("line 50001 is not valid UTF-8");
  }

  @Test
  void aLenientReaderGarblesOnlyTheBadByte() throws IOException {
    var bytes = new ByteArrayInputStream("café au lait".getBytes(ISO_8859_1));

    assertThat(IOUtils.toString(TextReader.openLenient(bytes))).isEqualTo("caf\uFFFD au lait");
  }

  @Test
  void aByteOrderMarkOverridesTheStatedEncoding() throws IOException {
    byte[] bytes = ("\uFEFF" + TEXT).getBytes(UTF_8);

    assertThat(TextReader.encodingOf(() -> new ByteArrayInputStream(bytes), ISO_8859_1))
        .isEqualTo(UTF_8);
  }

  @Test
  void takesWesternTextForWindows1252() throws IOException {
    assertThat(encodingOf("a\ncafé\n".getBytes(ISO_8859_1))).hasToString("windows-1252");
  }

  @Test
  void refusesToGuessWhenUtf8IsMixedWithAnotherEncoding() {
    byte[] bytes = "cafÃ©\ncafé\n".getBytes(ISO_8859_1);

    assertThatThrownBy(() -> encodingOf(bytes))
        .hasMessage("line 2 is neither UTF-8 nor plainly Windows-1252");
  }

  private static Charset encodingOf(byte[] bytes) throws IOException {
    return TextReader.encodingOf(() -> new ByteArrayInputStream(bytes), null);
  }

  private static String read(byte[] bytes) throws IOException {
    try (TextReader text = TextReader.open(new ByteArrayInputStream(bytes))) {
      return IOUtils.toString(text);
    }
  }
}
