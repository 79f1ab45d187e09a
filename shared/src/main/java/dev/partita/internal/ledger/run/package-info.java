/** Runs, their owners and their warnings. */
@NullMarked
package dev.partita.internal.ledger.run;

import org.jspecify.annotations.NullMarked;
