/** A Jakarta Batch job that real processes find on their loader path. */
@NullMarked
package dev.partita.system.jakarta;

import org.jspecify.annotations.NullMarked;
