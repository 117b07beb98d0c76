package dev.quern.history.auditlog;

/** The kinds of entry. Each is limited separately, so that a flood of one pushes out no other. */
public enum AuditKind {
  /** A statement that was not refused, whether or not it succeeded. */
  QUERY,
  /** Something refused to an account that had signed in. */
  REFUSAL,
  /** A failed sign-in, or anything else refused before one. */
  SIGN_IN,
  /** Something that an operator had the server do. */
  ADMIN,
  /** A change in what a view is served as, or an edit that was rejected. */
  DEFINITION
}
