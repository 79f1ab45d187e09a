package dev.partita.internal.transport;

/** Tells a manager that attempts on a plan have ended. How they ended is in the ledger. */
public record PartitionReply(long plan) {}
