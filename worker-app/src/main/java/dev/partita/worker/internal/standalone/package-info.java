/** The worker as an application of its own. */
@NullMarked
package dev.partita.worker.internal.standalone;

import org.jspecify.annotations.NullMarked;
