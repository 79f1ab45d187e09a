/** Starting, stopping and steering runs, through the REST API or Spring Batch's JobOperator. */
@NullMarked
package dev.partita.manager.internal.launch;

import org.jspecify.annotations.NullMarked;
