/** A worker step that is a flow of steps. */
@NullMarked
package dev.partita.worker.internal.flow;

import org.jspecify.annotations.NullMarked;
