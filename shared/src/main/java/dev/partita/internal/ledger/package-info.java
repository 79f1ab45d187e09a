/**
 * The ledger: Partita's tables, and all of its SQL. Every change is one guarded statement, so a node that
 * freezes between two calls holds no lock.
 */
@NullMarked
package dev.partita.internal.ledger;

import org.jspecify.annotations.NullMarked;
