package dev.quern.bi.type;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Client encodings. Text that one cannot hold is an error, never a question mark. */
public final class Encodings {
  private static final Map<String, Charset> BY_NAME =
      Map.of(
          "UTF8", UTF_8,
          "SQL_ASCII", UTF_8,
          "LATIN1", StandardCharsets.ISO_8859_1,
          "LATIN9", Charset.forName("ISO-8859-15"),
          "WIN1250", Charset.forName("windows-1250"),
          "WIN1251", Charset.forName("windows-1251"),
          "WIN1252", Charset.forName("windows-1252"));

  private Encodings() {}

  /** Returns PostgreSQL's own spelling of an encoding that Quern has. */
  public static Optional<String> canonicalName(String name) {
    String plain = plain(name).replace("UNICODE", "UTF8");
    return BY_NAME.keySet().stream().filter(known -> plain(known).equals(plain)).findFirst();
  }

  public static Charset named(String canonicalName) {
    return requireNonNull(BY_NAME.get(canonicalName));
  }

  public static byte[] encode(String text, Charset charset) {
    if (!charset.equals(UTF_8) && !charset.newEncoder().canEncode(text)) {
      throw new PgException(
          SqlState.UNTRANSLATABLE_CHARACTER,
          "a value has no equivalent in " + charset + "; set client_encoding to UTF8");
    }
    return text.getBytes(charset);
  }

  public static String decode(byte[] bytes, Charset charset) {
    try {
      return charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw new PgException(
          SqlState.CHARACTER_NOT_IN_REPERTOIRE, "invalid byte sequence for encoding " + charset);
    }
  }

  private static String plain(String name) {
    return name.toUpperCase(Locale.ROOT).replaceAll("[^A-Z0-9]", "");
  }
}
