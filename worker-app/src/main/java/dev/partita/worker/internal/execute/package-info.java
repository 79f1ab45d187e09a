/** Running a claimed partition's step in a slot, and judging how it ended. */
@NullMarked
package dev.partita.worker.internal.execute;

import org.jspecify.annotations.NullMarked;
