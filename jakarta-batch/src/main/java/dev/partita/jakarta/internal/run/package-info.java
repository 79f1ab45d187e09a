/** Runs artifacts inside Spring Batch steps, in the order that the specification gives. */
@NullMarked
package dev.partita.jakarta.internal.run;

import org.jspecify.annotations.NullMarked;
