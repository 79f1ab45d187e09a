package dev.partita.internal.model;

/**
 * One manager's hold on a run. An adoption or a restart raises the epoch, and so ends every earlier ownership.
 *
 * @param launch the job execution that the last start or restart created
 */
public record OwnershipToken(long run, int epoch, long launch) {}
