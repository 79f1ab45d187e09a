/** Read-only queries that both roles use. */
@NullMarked
package dev.partita.internal.ledger.query;

import org.jspecify.annotations.NullMarked;
