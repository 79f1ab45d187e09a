/**
 * The ledger: Partita's tables, and all of its SQL. Each change is a single statement that checks its own
 * preconditions, so a node that freezes between two calls holds no lock.
 */
@NullMarked
package dev.partita.internal.ledger;

import org.jspecify.annotations.NullMarked;
