package dev.partita.internal.ledger.sql;

import dev.partita.internal.model.ContextCodec;

/**
 * What a table class is built from: the three ways to run a statement on the ledger.
 *
 * @param own runs on Partita's own pool, so it still works when the application has used up its pool
 * @param joined joins the caller's transaction on the JobRepository's DataSource, for a write that must commit together
 *     with the application's work
 * @param heartbeat runs on the connection of the heartbeat, which must never wait for a busy pool
 * @param stepSequence names the sequence from which Spring Batch takes the ids of step executions
 */
public record LedgerSql(Sql own, Sql joined, Sql heartbeat, ContextCodec contexts, String stepSequence) {}
