package dev.partita.internal.ledger;

/**
 * One manager's hold on a run. An adoption or a restart raises the epoch, and so ends every earlier tenure.
 *
 * @param launch the job execution that the last start or restart created
 */
public record Tenure(long run, int epoch, long launch) {}
