/** Password hashing and proofs for SCRAM, the sign-in method of the PostgreSQL protocol. */
@NullMarked
package dev.quern.bi.auth;

import org.jspecify.annotations.NullMarked;
