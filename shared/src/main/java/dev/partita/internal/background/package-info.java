/** Threads that repeat a task, and a way to wake them. */
@NullMarked
package dev.partita.internal.background;

import org.jspecify.annotations.NullMarked;
