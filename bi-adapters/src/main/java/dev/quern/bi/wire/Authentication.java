package dev.quern.bi.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.bi.auth.ScramVerifier;
import dev.quern.bi.backend.Account;
import dev.quern.bi.backend.SignIn;
import dev.quern.bi.error.SqlState;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Has a client prove who it is. */
record Authentication(MessageReader in, MessageWriter out, String user) {
  private static final int OK = 0;
  private static final int CLEARTEXT = 3;
  private static final int SASL = 10;
  private static final int SASL_CONTINUE = 11;
  private static final int SASL_FINAL = 12;
  private static final int MOST_BYTES = 65_536;
  private static final String MECHANISM = "SCRAM-SHA-256";
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final Pattern CLIENT_FIRST =
      Pattern.compile("([ny],,)(n=[^,]*,r=([^,]+)(?:,.*)?)");
  private static final Pattern CLIENT_FINAL =
      Pattern.compile("(c=([^,]+),r=([^,]+)(?:,.*)?),p=([A-Za-z0-9+/]{43}=)");

  Account run(SignIn method) throws IOException {
    Account account;
    if (method instanceof SignIn.Scram scram) {
      account = scram(scram);
    } else if (method instanceof SignIn.Secret secret) {
      account = secret.check().apply(ask(CLEARTEXT, "").string()).orElseThrow(this::refusal);
    } else {
      account = ((SignIn.Trusted) method).account();
    }
    tell(OK, "");
    return account;
  }

  private Account scram(SignIn.Scram method) throws IOException {
    Base64.Encoder base64 = Base64.getEncoder();
    FrontendMessage initial = ask(SASL, MECHANISM + "\0\0");
    if (!initial.string().equals(MECHANISM)) {
      throw malformed();
    }
    Matcher first = match(CLIENT_FIRST, initial.bytes(initial.int32()));
    byte[] random = new byte[18];
    RANDOM.nextBytes(random);
    String nonce = first.group(3) + base64.encodeToString(random);
    ScramVerifier verifier = method.verifier();
    String challenge = "r=" + nonce + ",s=" + verifier.salt() + ",i=" + verifier.iterations();

    Matcher last = match(CLIENT_FINAL, ask(SASL_CONTINUE, challenge).rest());
    if (!last.group(2).equals(base64.encodeToString(first.group(1).getBytes(UTF_8)))
        || !last.group(3).equals(nonce)) {
      throw malformed();
    }
    String exchange = first.group(2) + "," + challenge + "," + last.group(1);
    if (!verifier.accepts(Base64.getDecoder().decode(last.group(4)), exchange)) {
      method.failed().run();
      throw refusal();
    }
    Account account = method.proved().get();
    tell(SASL_FINAL, "v=" + base64.encodeToString(verifier.sign(exchange)));
    return account;
  }

  private void tell(int code, String data) {
    out.begin('R').int32(code).bytes(data.getBytes(UTF_8)).end();
  }

  private FrontendMessage ask(int code, String data) throws IOException {
    tell(code, data);
    out.flush();
    FrontendMessage answer = in.next(MOST_BYTES, UTF_8);
    if (answer.type != 'p') {
      throw malformed();
    }
    return answer;
  }

  private static Matcher match(Pattern pattern, byte[] message) {
    Matcher matcher = pattern.matcher(new String(message, UTF_8));
    if (!matcher.matches()) {
      throw malformed();
    }
    return matcher;
  }

  private FatalException refusal() {
    return new FatalException(
        SqlState.INVALID_PASSWORD, "password authentication failed for user \"" + user + "\"");
  }

  private static FatalException malformed() {
    return new FatalException(SqlState.PROTOCOL_VIOLATION, "malformed authentication message");
  }
}
