/** How work reaches a worker: by request or by polling, and always through a claim. */
@NullMarked
package dev.partita.worker.internal.claim;

import org.jspecify.annotations.NullMarked;
