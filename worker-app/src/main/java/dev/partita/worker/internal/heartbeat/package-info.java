/** Keeping a worker and the ledger in agreement about what the worker runs. */
@NullMarked
package dev.partita.worker.internal.heartbeat;

import org.jspecify.annotations.NullMarked;
