/** Summing up a closed plan into the outcome of its step. */
@NullMarked
package dev.partita.manager.internal.aggregate;

import org.jspecify.annotations.NullMarked;
