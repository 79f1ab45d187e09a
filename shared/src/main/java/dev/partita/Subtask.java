package dev.partita;

/**
 * What a split or map function knows of the attempt that it runs in.
 *
 * @param parameters the job's parameters
 * @param attempt the attempt's number and idempotency key, and whether it has been told to stop
 * @param <P> the job's parameter record
 */
public record Subtask<P>(P parameters, PartitionAttempt attempt) {}
