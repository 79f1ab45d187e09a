package dev.partita.internal.model;

/**
 * Proves that a manager owns a run. An adoption or a restart raises the run's epoch, which makes every earlier token
 * invalid.
 *
 * @param launch the job execution that the last start or restart created
 */
public record OwnershipToken(long run, int epoch, long launch) {}
