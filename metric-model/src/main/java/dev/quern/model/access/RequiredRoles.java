package dev.quern.model.access;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toUnmodifiableSet;

import java.util.Collection;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The roles that access needs: at least one from each of the sets. */
public record RequiredRoles(Set<Set<String>> choices) {
  public static final RequiredRoles NONE = new RequiredRoles(Set.of());

  /** Requires any one of the roles. An empty collection restricts nobody. */
  public static RequiredRoles anyOf(Collection<String> roles) {
    return roles.isEmpty() ? NONE : new RequiredRoles(Set.of(Set.copyOf(roles)));
  }

  public RequiredRoles and(RequiredRoles other) {
    return other.choices.isEmpty()
        ? this
        : new RequiredRoles(
            Stream.concat(choices.stream(), other.choices.stream()).collect(toUnmodifiableSet()));
  }

  /** Returns a column's own roles if it states any, or else these, which it inherits. */
  public RequiredRoles unlessStated(Collection<String> roles) {
    return roles.isEmpty() ? this : anyOf(roles);
  }

  public boolean admits(Identity identity) {
    return choices.stream().noneMatch(roles -> Collections.disjoint(roles, identity.roles()));
  }

  @Override
  public String toString() {
    return choices.stream()
        .map(roles -> String.join(" or ", new TreeSet<>(roles)))
        .sorted()
        .collect(joining(", and "));
  }
}
