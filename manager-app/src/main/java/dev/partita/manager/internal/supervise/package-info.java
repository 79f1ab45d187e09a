/** Keeping a plan's partitions running until all have ended. */
@NullMarked
package dev.partita.manager.internal.supervise;

import org.jspecify.annotations.NullMarked;
