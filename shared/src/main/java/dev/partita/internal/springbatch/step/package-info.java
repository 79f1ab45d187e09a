/** Fenced executions, and the changes to a step that make each of its commits pass the fence. Start at {@code FencedTransactions}. */
@NullMarked
package dev.partita.internal.springbatch.step;

import org.jspecify.annotations.NullMarked;
