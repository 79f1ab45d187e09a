/** Partita's one table in a business database: a database other than the ledger's, in which a step commits. */
@NullMarked
package dev.partita.internal.ledger.business;

import org.jspecify.annotations.NullMarked;
