/** Finding dead nodes, and taking over their partitions and runs. */
@NullMarked
package dev.partita.manager.internal.failover;

import org.jspecify.annotations.NullMarked;
