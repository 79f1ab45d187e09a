/** Owning a run: everything that a manager stores about it passes a check of its tenure. */
@NullMarked
package dev.partita.manager.internal.own;

import org.jspecify.annotations.NullMarked;
