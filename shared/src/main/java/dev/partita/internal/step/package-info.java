/** A partitioned step as its author defined it, and the rules that follow from the definition. */
@NullMarked
package dev.partita.internal.step;

import org.jspecify.annotations.NullMarked;
