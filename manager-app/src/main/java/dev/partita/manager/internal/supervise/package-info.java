/** Keeping a plan's partitions running until all have ended, and splitting those that are far behind the others. */
@NullMarked
package dev.partita.manager.internal.supervise;

import org.jspecify.annotations.NullMarked;
