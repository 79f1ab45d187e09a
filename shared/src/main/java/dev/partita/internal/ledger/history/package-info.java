/** Log lines and traces, which workers write and managers show. */
@NullMarked
package dev.partita.internal.ledger.history;

import org.jspecify.annotations.NullMarked;
