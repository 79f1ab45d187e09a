/** What an attempt stores with each commit, and resumes from. */
@NullMarked
package dev.partita.worker.internal.checkpoint;

import org.jspecify.annotations.NullMarked;
