/** The partitioned step that jobs contain, as its author defined it. */
@NullMarked
package dev.partita.internal.step;

import org.jspecify.annotations.NullMarked;
