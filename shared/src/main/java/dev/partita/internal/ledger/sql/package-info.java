/** The ledger's connections, and how its statements are run. */
@NullMarked
package dev.partita.internal.ledger.sql;

import org.jspecify.annotations.NullMarked;
