package dev.quern.server.wire;

import dev.quern.bi.backend.Account;
import dev.quern.bi.backend.Backend;
import dev.quern.bi.backend.SignIn;
import dev.quern.model.access.Peer;
import dev.quern.model.error.QuernException;
import dev.quern.server.audit.AuditRecorder;
import dev.quern.server.auth.Authorizer;
import dev.quern.server.auth.Credential;
import dev.quern.server.auth.PasswordVerifier;
import dev.quern.server.auth.TokenVerifier;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.Function;

/** Chooses how a client proves who it is. The choice never depends on whether the user exists. */
public final class WireSignIn implements Function<Backend.ConnectRequest, SignIn> {

  private final PasswordVerifier passwords;
  private final TokenVerifier tokens;
  private final Authorizer rights;
  private final AuditRecorder audit;

  public WireSignIn(
      PasswordVerifier passwords, TokenVerifier tokens, Authorizer rights, AuditRecorder audit) {
    this.audit = audit;
    this.passwords = passwords;
    this.tokens = tokens;
    this.rights = rights;
  }

  @Override
  public SignIn apply(Backend.ConnectRequest client) {
    Peer peer = Peer.overPostgres(client.address());
    String address = peer.address();
    if (client.isEncrypted() && !tokens.equals(TokenVerifier.NONE)) {
      // SCRAM never shows the server the secret, which it must see if that may be a token.
      return new SignIn.Secret(
          secret -> check(address, client.user(), secret).map(proved -> account(proved, peer)));
    }
    PasswordVerifier.Challenge challenge = passwords.challenge(address, client.user());
    return new SignIn.Scram(
        challenge.verifier(), () -> account(challenge.proved().get(), peer), challenge.failed());
  }

  private Account account(Credential credential, Peer peer) {
    return new SignedInAccount(credential, rights, null, peer, audit);
  }

  private Optional<Credential> check(String address, String user, String secret) {
    try {
      return TokenVerifier.looksLikeOne(secret)
          ? tokens.check(secret).join()
          : passwords.check(address, user, secret).join();
    } catch (CompletionException failure) {
      throw failure.getCause() instanceof QuernException known ? known : failure;
    }
  }
}
