/** A process's membership of the cluster: its lease and its health. */
@NullMarked
package dev.partita.internal.node;

import org.jspecify.annotations.NullMarked;
