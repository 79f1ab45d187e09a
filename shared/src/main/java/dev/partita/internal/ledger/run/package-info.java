/** Runs: their owners, their steps and journals, and their schedules. */
@NullMarked
package dev.partita.internal.ledger.run;

import org.jspecify.annotations.NullMarked;
