/** Creating, migrating and checking the ledger's tables. */
@NullMarked
package dev.partita.internal.ledger.schema;

import org.jspecify.annotations.NullMarked;
