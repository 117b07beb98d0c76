package dev.quern.model.text;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Decodes bytes strictly. A byte order mark decides the encoding and is left out of the text. Bytes
 * that do not fit the encoding raise a {@link MalformedTextException} that names their line.
 */
public final class TextReader extends Reader {
  /** Stands in for bad bytes until their line is known. Valid text has no unpaired surrogate. */
  private static final char BAD_BYTES = Character.MIN_LOW_SURROGATE;

  /** Finds valid UTF-8 beyond ASCII, or a word without ASCII letters, as in Cyrillic or Greek. */
  private static final Pattern NOT_WESTERN = Pattern.compile("[^\\p{ASCII}\\uFFFD]|\\uFFFD{4}");

  private final Reader decoded;
  private final Charset encoding;
  private long line = 1;
  private char previous;

  private TextReader(InputStream bytes, Charset encoding, char replacement) {
    this.encoding = encoding;
    this.decoded =
        new InputStreamReader(
            bytes,
            encoding
                .newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                .replaceWith(String.valueOf(replacement)));
  }

  /** Reads UTF-8 or UTF-16, with or without a byte order mark. */
  public static TextReader open(InputStream bytes) throws IOException {
    return open(bytes, null);
  }

  /** Reads text in the stated encoding, unless a byte order mark names another. */
  public static TextReader open(InputStream bytes, @Nullable Charset stated) throws IOException {
    return decode(bytes, stated, BAD_BYTES);
  }

  /** Reads UTF-8 or UTF-16, but gives U+FFFD for bad bytes, where a garbled letter does no harm. */
  public static TextReader openLenient(InputStream bytes) throws IOException {
    return decode(bytes, null, '\uFFFD');
  }

  /** Reads a whole file of UTF-8 or UTF-16. */
  public static String readString(Path file) throws IOException {
    try (TextReader text = open(Files.newInputStream(file))) {
      return IOUtils.toString(text);
    }
  }

  private static TextReader decode(InputStream bytes, @Nullable Charset stated, char replacement)
      throws IOException {
    try {
      InputStream buffered = new BufferedInputStream(bytes);
      Charset unmarked = stated != null ? stated : unicodeEncoding(buffered);
      BOMInputStream text =
          BOMInputStream.builder()
              .setInputStream(buffered)
              .setByteOrderMarks(
                  ByteOrderMark.UTF_8,
                  ByteOrderMark.UTF_16LE,
                  ByteOrderMark.UTF_16BE,
                  ByteOrderMark.UTF_32LE,
                  ByteOrderMark.UTF_32BE)
              .get();
      return new TextReader(
          text, text.hasBOM() ? Charset.forName(text.getBOMCharsetName()) : unmarked, replacement);
    } catch (IOException e) {
      bytes.close();
      throw e;
    }
  }

  /**
   * Returns the encoding of a file that a spreadsheet may have saved. If none is stated, a file
   * that is not Unicode is taken for Windows-1252, provided that it reads as a Western language.
   */
  public static Charset encodingOf(IOSupplier<InputStream> file, @Nullable Charset stated)
      throws IOException {
    // The name UTF-16 leaves the byte order open, so it says no more than the file itself does.
    Charset exact = UTF_16.equals(stated) ? null : stated;
    try (TextReader text = open(file.get(), exact)) {
      if (exact == null && text.encoding.equals(UTF_8)) {
        text.transferTo(Writer.nullWriter());
      }
      return text.encoding;
    } catch (MalformedTextException e) {
      try (var lenient = new BufferedReader(new InputStreamReader(file.get(), UTF_8))) {
        if (lenient.lines().noneMatch(NOT_WESTERN.asPredicate())) {
          return Charset.forName("windows-1252");
        }
      }
      throw new MalformedTextException(e.line(), "neither UTF-8 nor plainly Windows-1252");
    }
  }

  /** Tells UTF-16 from UTF-8 as YAML prescribes: by the zero half of a first ASCII character. */
  private static Charset unicodeEncoding(InputStream bytes) throws IOException {
    bytes.mark(2);
    byte[] start = bytes.readNBytes(2);
    bytes.reset();
    if (start.length < 2 || (start[0] == 0) == (start[1] == 0)) {
      return UTF_8;
    }
    return start[0] == 0 ? UTF_16BE : UTF_16LE;
  }

  @Override
  public int read(char[] into, int offset, int length) throws IOException {
    int count = decoded.read(into, offset, length);
    for (int i = offset; i < offset + count; i++) {
      if (into[i] == '\n') {
        line++;
      } else if (into[i] == BAD_BYTES && !Character.isHighSurrogate(previous)) {
        throw new MalformedTextException(line, "not valid " + encoding);
      }
      previous = into[i];
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    decoded.close();
  }
}
