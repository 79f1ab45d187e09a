/** One claimed partition on this worker, and its step execution. */
@NullMarked
package dev.partita.worker.internal.attempt;

import org.jspecify.annotations.NullMarked;
