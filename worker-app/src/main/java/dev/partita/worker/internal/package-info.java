/**
 * The worker. Work reaches it by request or by polling, always through a claim, and runs in a slot. It records how each attempt
 * has ended, and keeps itself and the ledger in agreement about what it runs. Everything here and below is internal: it may change in any release.
 */
@NullMarked
package dev.partita.worker.internal;

import org.jspecify.annotations.NullMarked;
