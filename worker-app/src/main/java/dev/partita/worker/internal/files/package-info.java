/** A partition's output files: one copy for each attempt, and the publication of the last. */
@NullMarked
package dev.partita.worker.internal.files;

import org.jspecify.annotations.NullMarked;
