package dev.partita.internal.model;

import org.jspecify.annotations.Nullable;

/**
 * A skip that has yet to commit, and so to become a {@link Reject}.
 *
 * @param item as the reader gave it; null for a read that has failed, or if it is not known
 */
public record Skip(Reject.Phase phase, @Nullable Object item, Throwable cause) {}
