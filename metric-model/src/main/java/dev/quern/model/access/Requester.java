package dev.quern.model.access;

/**
 * The account behind a request, and the viewer whose policies apply to it.
 *
 * @param account the name that signed in
 * @param viewer the account's own identity, or that of someone whom it acts for
 */
public record Requester(String account, Identity viewer) {
  public static Requester of(Identity self) {
    return new Requester(self.name(), self);
  }

  public static Requester unverified(String name) {
    return of(Identity.unverified(name));
  }
}
