/** Questions for aggregators and operators. Nothing here changes the ledger. */
@NullMarked
package dev.partita.internal.ledger.query;

import org.jspecify.annotations.NullMarked;
