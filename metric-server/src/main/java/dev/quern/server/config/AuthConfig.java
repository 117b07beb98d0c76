package dev.quern.server.config;

import dev.quern.model.access.Identity;
import dev.quern.model.table.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The {@code auth} settings: who may sign in, and their roles and attributes.
 *
 * @param openMetrics whether {@code /q/metrics} needs no sign-in
 */
public record AuthConfig(
    List<User> users,
    @Nullable Oidc oidc,
    @Nullable Entitlements entitlements,
    boolean openMetrics) {

  /**
   * Someone who signs in, or is named as a viewer.
   *
   * @param password null for a viewer who never signs in
   * @param actsFor the viewers that this account may name, or {@link #ANYONE}
   */
  public record User(Identity identity, @Nullable Password password, Set<String> actsFor) {
    public static final String ANYONE = "*";

    public boolean mayActFor(String viewer) {
      return actsFor.contains(ANYONE) || actsFor.contains(viewer);
    }
  }

  /** A password, or its hash from {@code quern hash-password}. */
  public record Password(String text) {
    @Override
    public String toString() {
      return "(a password)";
    }
  }

  /**
   * The issuer whose tokens count.
   *
   * @param attributeClaims the claim that holds each attribute
   */
  public record Oidc(
      String issuer,
      String audience,
      String rolesClaim,
      String nameClaim,
      Map<String, String> attributeClaims) {}

  /** A table with the columns {@code viewer}, {@code attribute} and {@code value}. */
  public record Entitlements(TableName table, Duration maxStaleness) {}

  AuthConfig withoutUsers() {
    return new AuthConfig(List.of(), oidc, entitlements, openMetrics);
  }
}
