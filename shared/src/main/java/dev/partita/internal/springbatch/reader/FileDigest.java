package dev.partita.internal.springbatch.reader;

import dev.partita.internal.objects.ContentHash;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.core.io.Resource;
import tools.jackson.databind.json.JsonMapper;

/**
 * Shows whether a file still begins with the items that have committed, so that a position in it holds. The items are
 * compared only if the file's size or time has changed, as when an operator has mended a line further down.
 */
final class FileDigest {

    /**
     * What a checkpoint holds, as JSON. The names of the components must not change.
     *
     * @param version a hash of the sizes and times of the files
     * @param reads how many reads the digest covers, failed ones included
     * @param scanned during a scan, the hash of each item that has been read after those
     */
    record Saved(long version, long reads, long digest, List<Long> scanned) {}

    /** @param result an item, or the exception in its place */
    record Read(Object result, long place, long hash) {}

    static final String KEY = "partita.file";

    private final long version;
    private long reads;
    private long digest;
    private Saved last;
    private final List<Long> sincePosition = new ArrayList<>();
    private final List<Read> recent = new ArrayList<>();

    FileDigest(List<Resource> files) {
        long hash = 0;
        for (Resource file : files) {
            hash = ContentHash.append(hash, versionOf(file));
        }
        this.version = hash;
        this.last = new Saved(version, 0, 0, List.of());
    }

    static @Nullable Saved savedIn(ExecutionContext context) {
        return context.get(KEY) instanceof String json ? JsonMapper.shared().readValue(json, Saved.class) : null;
    }

    boolean isSameVersionAs(Saved saved) {
        return version == saved.version();
    }

    void continueFrom(Saved saved) {
        reads = saved.reads();
        digest = saved.digest();
        last = saved;
    }

    /** Reads the committed items from a reader that stands at its start, and tells whether they are the same. */
    boolean passOver(Saved saved, ItemReader<?> reader) {
        while (reads < saved.reads()) {
            try {
                if (read(reader) == null) {
                    return false;
                }
            } catch (Exception skippedBefore) {
                // If it was not, the digest differs.
            }
        }
        recent.clear();
        sincePosition.clear();
        last = saved;
        return digest == saved.digest();
    }

    @Nullable
    Object read(ItemReader<?> reader) throws Exception {
        Object item;
        try {
            item = reader.read();
        } catch (Exception e) {
            add(e, 0);
            throw e;
        }
        if (item != null) {
            long hash = ContentHash.of(item);
            add(item, hash);
            sincePosition.add(hash);
        }
        return item;
    }

    /** Tells whether the item that has just been read is the one that a scan had in its place. */
    boolean matchesScan() {
        int number = sincePosition.size() - 1;
        return number >= last.scanned().size() || last.scanned().get(number).equals(sincePosition.get(number));
    }

    /** Returns the read since the saved position that had this result. Each is returned once, as several may give one object. */
    @SuppressWarnings("ReferenceEquality")
    @Nullable
    Read take(Object result) {
        for (int index = 0; index < recent.size(); index++) {
            if (recent.get(index).result() == result) {
                return recent.remove(index);
            }
        }
        return null;
    }

    /** Call it when the reader saves its position. */
    void saveTo(ExecutionContext context) {
        recent.clear();
        sincePosition.clear();
        last = new Saved(version, reads, digest, List.of());
        context.putString(KEY, JsonMapper.shared().writeValueAsString(last));
    }

    /** Call it when items commit past the reader's saved position. */
    void saveScanTo(ExecutionContext context) {
        List<Long> scanned = Stream.concat(
                        sincePosition.stream(), last.scanned().stream().skip(sincePosition.size()))
                .toList();
        Saved saved = new Saved(last.version(), last.reads(), last.digest(), scanned);
        context.putString(KEY, JsonMapper.shared().writeValueAsString(saved));
    }

    private void add(Object result, long hash) {
        recent.add(new Read(result, ++reads, hash));
        digest = ContentHash.append(digest, hash);
    }

    /** Asking an open stream for its length would consume it, so such a one is always compared. */
    private static long versionOf(Resource file) {
        try {
            if (!file.isOpen()) {
                return ContentHash.append(file.contentLength(), file.lastModified());
            }
        } catch (IOException missing) {
            // It has no time, or is missing, which the reader reports.
        }
        return ThreadLocalRandom.current().nextLong();
    }
}
