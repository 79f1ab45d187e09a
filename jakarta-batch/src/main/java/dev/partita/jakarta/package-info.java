/** Jakarta Batch on Partita. Job XML needs no API: it is found under {@code META-INF/batch-jobs}. */
@NullMarked
package dev.partita.jakarta;

import org.jspecify.annotations.NullMarked;
