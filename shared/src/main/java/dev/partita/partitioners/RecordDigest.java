package dev.partita.partitioners;

import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * Stands for a series of records, whatever their line breaks and the empty rows between them.
 *
 * @param first the checksum of the first, by which a search finds where the series may begin
 */
record RecordDigest(long first, long all, long count) {

    static final RecordDigest EMPTY = new RecordDigest(0, 0, 0);

    private static final long ODD_MULTIPLIER = 0x9E3779B97F4A7C15L;

    /** Returns null if a reader of the first release, which keeps no digest, has read some of the records. */
    static @Nullable RecordDigest from(ExecutionContext context, long count) {
        return count == 0
                ? EMPTY
                : context.getLong("range.digest.count", 0) == count
                        ? new RecordDigest(
                                context.getLong("range.digest.first"), context.getLong("range.digest"), count)
                        : null;
    }

    RecordDigest with(long checksum) {
        return new RecordDigest(count == 0 ? checksum : first, (all + checksum + 1) * ODD_MULTIPLIER, count + 1);
    }

    void store(ExecutionContext context) {
        context.putLong("range.digest.first", first);
        context.putLong("range.digest", all);
        context.putLong("range.digest.count", count);
    }
}
