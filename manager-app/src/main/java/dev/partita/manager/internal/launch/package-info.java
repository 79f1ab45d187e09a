/** Starting, stopping and steering runs. */
@NullMarked
package dev.partita.manager.internal.launch;

import org.jspecify.annotations.NullMarked;
