/** Log lines, traces and the audit record, and the purge of old runs. */
@NullMarked
package dev.partita.internal.ledger.history;

import org.jspecify.annotations.NullMarked;
