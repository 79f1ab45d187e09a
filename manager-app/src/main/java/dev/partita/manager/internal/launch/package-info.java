/** Decides whether a launch means a new run or an earlier one, and launches or restarts it, whoever asks. */
@NullMarked
package dev.partita.manager.internal.launch;

import org.jspecify.annotations.NullMarked;
