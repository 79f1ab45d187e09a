/** The worker. Everything below this package is internal: it may change in any release. */
@NullMarked
package dev.partita.worker.internal;

import org.jspecify.annotations.NullMarked;
