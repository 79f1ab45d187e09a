/** What a worker shows of its attempts: their log lines, spans and meters. */
@NullMarked
package dev.partita.worker.internal.observe;

import org.jspecify.annotations.NullMarked;
