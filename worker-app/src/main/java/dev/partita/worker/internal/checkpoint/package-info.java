/**
 * What an attempt stores with each commit, and resumes from. Start at {@code WorkerStepOwner}.
 *
 * <p>Three shortcuts save waits for the disk. A claim does not wait, unless failover is off: if a crash undoes it, the token is
 * gone too, so the fence refuses that attempt. A last checkpoint writes only the attempt's row, and the context if that has
 * changed; the counts are passed on when the attempt ends. And last transactions that have sent nothing share one commit, through
 * the {@code FinishedMarkWriter}.
 */
@NullMarked
package dev.partita.worker.internal.checkpoint;

import org.jspecify.annotations.NullMarked;
