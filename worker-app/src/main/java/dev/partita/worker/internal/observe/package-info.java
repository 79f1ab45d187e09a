/** What a worker shows of its attempts: their log lines, spans, meters and threads. */
@NullMarked
package dev.partita.worker.internal.observe;

import org.jspecify.annotations.NullMarked;
