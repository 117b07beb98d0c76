package dev.quern.bi.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * A hashed password that can check both a SCRAM-SHA-256 proof (RFC 7677) and the password itself.
 * Its text is the one that PostgreSQL stores.
 */
public final class ScramVerifier {
  private static final String PREFIX = "SCRAM-SHA-256$";
  private static final Pattern TEXT =
      Pattern.compile("SCRAM-SHA-256\\$([1-9]\\d{0,6}):([^$]+)\\$([\\w+/]{43}=):([\\w+/]{43}=)");
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final int SALT_BYTES = 16;

  private final int iterations;
  private final byte[] salt;
  private final byte[] storedKey;
  private final byte[] serverKey;

  private ScramVerifier(int iterations, byte[] salt, byte[] storedKey, byte[] serverKey) {
    this.iterations = iterations;
    this.salt = salt;
    this.storedKey = storedKey;
    this.serverKey = serverKey;
  }

  public static ScramVerifier of(String password, int iterations) {
    return of(password, iterations, random(SALT_BYTES));
  }

  /** Returns a verifier that no password matches, for a user who does not exist. */
  public static ScramVerifier decoy(byte[] salt, int iterations) {
    return new ScramVerifier(iterations, Arrays.copyOf(salt, SALT_BYTES), random(32), random(32));
  }

  public static boolean looksLikeOne(String text) {
    return text.startsWith(PREFIX);
  }

  public static Optional<ScramVerifier> parse(String text) {
    Matcher parts = TEXT.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    IntFunction<byte[]> bytes = group -> Base64.getDecoder().decode(parts.group(group));
    try {
      int iterations = Integer.parseInt(parts.group(1));
      return Optional.of(
          new ScramVerifier(iterations, bytes.apply(2), bytes.apply(3), bytes.apply(4)));
    } catch (IllegalArgumentException notBase64) {
      return Optional.empty();
    }
  }

  public int iterations() {
    return iterations;
  }

  public String salt() {
    return Base64.getEncoder().encodeToString(salt);
  }

  public boolean matches(String password) {
    return MessageDigest.isEqual(storedKey, of(password, iterations, salt).storedKey);
  }

  /** Checks a client's proof. {@code exchange} is what RFC 5802 calls the AuthMessage. */
  public boolean accepts(byte[] proof, String exchange) {
    byte[] clientKey = hmac(storedKey, exchange);
    if (proof.length != clientKey.length) {
      return false;
    }
    for (int i = 0; i < proof.length; i++) {
      clientKey[i] ^= proof[i];
    }
    return MessageDigest.isEqual(storedKey, sha256(clientKey));
  }

  /** Proves to the client that the server knows the password too. */
  public byte[] sign(String exchange) {
    return hmac(serverKey, exchange);
  }

  /** Returns the stored form, which is kept out of {@link #toString} and so out of logs. */
  public String text() {
    Base64.Encoder base64 = Base64.getEncoder();
    String keys = base64.encodeToString(storedKey) + ":" + base64.encodeToString(serverKey);
    return PREFIX + iterations + ":" + salt() + "$" + keys;
  }

  private static ScramVerifier of(String password, int iterations, byte[] salt) {
    // This is the part of SASLprep that changes what people type. Clients apply it before hashing.
    String prepared = Normalizer.normalize(password, Normalizer.Form.NFKC);
    try {
      byte[] salted =
          SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
              .generateSecret(new PBEKeySpec(prepared.toCharArray(), salt, iterations, 256))
              .getEncoded();
      byte[] clientKey = hmac(salted, "Client Key");
      return new ScramVerifier(iterations, salt, sha256(clientKey), hmac(salted, "Server Key"));
    } catch (GeneralSecurityException everyJdkHasIt) {
      throw new IllegalStateException(everyJdkHasIt);
    }
  }

  private static byte[] hmac(byte[] key, String message) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(key, "HmacSHA256"));
      return mac.doFinal(message.getBytes(UTF_8));
    } catch (GeneralSecurityException everyJdkHasIt) {
      throw new IllegalStateException(everyJdkHasIt);
    }
  }

  private static byte[] sha256(byte[] bytes) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(bytes);
    } catch (GeneralSecurityException everyJdkHasIt) {
      throw new IllegalStateException(everyJdkHasIt);
    }
  }

  private static byte[] random(int length) {
    byte[] bytes = new byte[length];
    RANDOM.nextBytes(bytes);
    return bytes;
  }
}
