/** Watching over a plan until it closes. */
@NullMarked
package dev.partita.manager.internal.supervise;

import org.jspecify.annotations.NullMarked;
