/** Plans, partitions and attempts, and every change of a partition's state. */
@NullMarked
package dev.partita.internal.ledger.partition;

import org.jspecify.annotations.NullMarked;
