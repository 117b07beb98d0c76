package dev.quern.connector.duckdb.csv;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Turns a file's bytes into text. */
public final class CsvText {
  private static final int BUFFER = 1 << 16;

  private CsvText() {}

  static boolean isCompressed(Path file) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
  }

  /** UTF-16 shows in the first bytes. Text that is not UTF-8 is taken for Windows-1252. */
  static Charset encoding(Path file, @Nullable Charset stated) throws IOException {
    byte[] start;
    try (InputStream bytes = bytes(file)) {
      start = Arrays.copyOf(bytes.readNBytes(3), 3);
    }
    String hex = HexFormat.of().formatHex(start);
    if (hex.startsWith("fffe") || hex.startsWith("feff")) {
      return StandardCharsets.UTF_16;
    }
    if (hex.equals("efbbbf")) {
      return StandardCharsets.UTF_8;
    }
    if (stated != null && !stated.equals(StandardCharsets.UTF_16)) {
      return stated;
    }
    if ((start[0] == 0) != (start[1] == 0) && Files.size(file) > 1) {
      return start[0] == 0 ? StandardCharsets.UTF_16BE : StandardCharsets.UTF_16LE;
    }
    return eightBitEncoding(file);
  }

  private static Charset eightBitEncoding(Path file) throws IOException {
    long line = 1;
    long firstInvalid = 0;
    long valid = 0;
    int run = 0;
    boolean western = true;
    char[] buffer = new char[BUFFER];
    try (Reader text = new InputStreamReader(bytes(file), StandardCharsets.UTF_8)) {
      for (int length = text.read(buffer); length > 0; length = text.read(buffer)) {
        for (int i = 0; i < length; i++) {
          char c = buffer[i];
          line += c == '\n' ? 1 : 0;
          run = c == '\uFFFD' ? run + 1 : 0;
          // Whole words without an ASCII letter are Cyrillic, Greek or the like.
          western &= run < 4;
          valid += run == 0 && c > 0x7F ? 1 : 0;
          firstInvalid = firstInvalid == 0 && run > 0 ? line : firstInvalid;
        }
      }
    }
    if (firstInvalid == 0 || isUtf8(file)) {
      return StandardCharsets.UTF_8;
    }
    if (valid > 0 || !western) {
      throw MalformedCsvException.settledBy(
          "line " + firstInvalid + " is neither UTF-8 nor plainly Windows-1252", "'encoding'");
    }
    return Charset.forName("windows-1252");
  }

  private static boolean isUtf8(Path file) throws IOException {
    try (Reader text = open(file, StandardCharsets.UTF_8, 0)) {
      text.transferTo(Writer.nullWriter());
      return true;
    } catch (CharacterCodingException e) {
      return false;
    }
  }

  static BufferedReader open(Path file, Charset encoding, int skippedLines) throws IOException {
    BufferedReader text =
        new BufferedReader(new InputStreamReader(bytes(file), encoding.newDecoder()));
    try {
      text.mark(1);
      if (text.read() != '\uFEFF') {
        text.reset();
      }
      for (int i = 0; i < skippedLines; i++) {
        text.readLine();
      }
      return text;
    } catch (IOException e) {
      text.close();
      throw e;
    }
  }

  /** The bytes of a file, unpacked if its name says that it is compressed. */
  public static InputStream bytes(Path file) throws IOException {
    InputStream bytes = Files.newInputStream(file);
    try {
      return isCompressed(file) ? new GZIPInputStream(bytes, BUFFER) : bytes;
    } catch (IOException e) {
      bytes.close();
      throw e;
    }
  }
}
