package dev.quern.warehouse.remote;

import dev.quern.model.error.ErrorCode;

/**
 * An engine's error in terms that all engines share.
 *
 * @param detail the engine's words; the first line is shown, with secrets removed
 */
public record Diagnosis(Kind kind, String detail) {
  /** Says what went wrong, which decides the error code and whether a read is tried again. */
  public enum Kind {
    /** The connection failed or was lost. A read that has delivered no row is tried again. */
    DISCONNECTED(ErrorCode.WAREHOUSE_UNAVAILABLE),
    /** The engine answers, but is starting, stopping, overloaded or cut off from its storage. */
    UNAVAILABLE(ErrorCode.WAREHOUSE_UNAVAILABLE),
    LOGIN_REFUSED(ErrorCode.WAREHOUSE_UNAVAILABLE),
    DENIED(ErrorCode.MISSING_PRIVILEGE),
    /** Nobody may write, whatever their privileges. */
    READ_ONLY(ErrorCode.MISSING_PRIVILEGE),
    MISSING_TABLE(ErrorCode.UNKNOWN_TABLE),
    UNREADABLE_SOURCE(ErrorCode.UNREADABLE_SOURCE),
    /** An object of the user's depends on what Quern would drop or replace. */
    DEPENDED_ON(ErrorCode.INVALID_DEFINITION),
    SOURCE_CHANGED(ErrorCode.SOURCE_CHANGED),
    INVALID_DATA(ErrorCode.INVALID_DATA),
    LIMIT_EXCEEDED(ErrorCode.LIMIT_EXCEEDED),
    TIMEOUT(ErrorCode.TIMEOUT),
    /** Someone other than Quern, such as an administrator, cancelled the statement. */
    CANCELLED(ErrorCode.CANCELLED),
    OTHER(ErrorCode.INTERNAL);

    final ErrorCode code;

    Kind(ErrorCode code) {
      this.code = code;
    }
  }
}
