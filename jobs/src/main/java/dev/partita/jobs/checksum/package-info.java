/** The artifacts of {@code fileChecksums}, a Jakarta Batch job that knows nothing of Partita or Spring. */
@NullMarked
package dev.partita.jobs.checksum;

import org.jspecify.annotations.NullMarked;
