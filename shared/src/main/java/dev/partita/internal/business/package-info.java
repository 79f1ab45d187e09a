/** Closes the checkpoints that lost nodes have left open in business databases. */
@NullMarked
package dev.partita.internal.business;

import org.jspecify.annotations.NullMarked;
