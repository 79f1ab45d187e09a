/** A process's membership of the cluster: its lease, its health, and its background threads. */
@NullMarked
package dev.partita.internal.node;

import org.jspecify.annotations.NullMarked;
