/**
 * One claimed partition on this worker. {@code AttemptRunner} runs its step and judges how it ended, and
 * {@code AttemptCheckpointStore} has what it stores with each commit, and resumes from.
 */
@NullMarked
package dev.partita.worker.internal.attempt;

import org.jspecify.annotations.NullMarked;
