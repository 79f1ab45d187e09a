/**
 * Runs steps so that each of their commits passes the fence. Start at {@code StepRunner}. {@code StepOwner} is all that differs
 * between a worker and a manager.
 */
@NullMarked
package dev.partita.internal.springbatch.step;

import org.jspecify.annotations.NullMarked;
