/** The worker's settings. */
@NullMarked
package dev.partita.worker.internal.settings;

import org.jspecify.annotations.NullMarked;
