/** Read-only queries for aggregators, metrics and operators. */
@NullMarked
package dev.partita.internal.ledger.query;

import org.jspecify.annotations.NullMarked;
