/** Starting, stopping, pausing and restarting runs and their partitions. */
@NullMarked
package dev.partita.manager.internal.launch;

import org.jspecify.annotations.NullMarked;
