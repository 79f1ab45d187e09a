/**
 * The tables of the ledger that both roles use. That of output files, and those that only managers use, lie beside their
 * features. All SQL is in such table classes. Each change is a single statement that checks its own preconditions, so a
 * node that freezes between two calls holds no lock.
 */
@NullMarked
package dev.partita.internal.ledger;

import org.jspecify.annotations.NullMarked;
