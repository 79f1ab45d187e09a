/** Splitting a running partition that is far behind the others. */
@NullMarked
package dev.partita.manager.internal.split;

import org.jspecify.annotations.NullMarked;
