package dev.partita.internal.model;

import java.util.UUID;

/**
 * The right to run a partition. The token is random and new with each claim, so no later attempt has the same key, even
 * if the database loses the claim.
 */
public record AttemptKey(long partition, int number, UUID token) {}
