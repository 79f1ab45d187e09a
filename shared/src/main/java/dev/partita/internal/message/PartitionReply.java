package dev.partita.internal.message;

/** Tells a manager that attempts on a plan have ended. How they ended is in the ledger. */
public record PartitionReply(long plan) {}
