package dev.partita.worker.internal.observe;

import dev.partita.internal.ledger.history.LogTable;
import dev.partita.internal.model.AttemptKey;
import dev.partita.internal.model.Failure;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The lines that are not stored yet. Adding one never waits for the database: what does not fit is dropped. */
final class LogBuffer {

    private static final int LINE_OVERHEAD = 120;
    private static final int ATTEMPT_OVERHEAD = 300;
    private static final String OVERFLOW = "The latest lines were dropped: they came faster than they could be stored";

    private final int head;
    private final int tail;
    private final int maxLineLength;
    private final long capacity;
    private final Queue<AttemptLog> unstored = new ArrayDeque<>();
    private long bytes;
    private long droppedWithoutNotice;

    LogBuffer(LogProperties limits) {
        this.head = limits.maxLines() / 5;
        this.tail = limits.maxLines() - head;
        this.maxLineLength = limits.maxLineLength();
        this.capacity = limits.buffer().toBytes();
    }

    /** The lines of one attempt. The buffer's lock guards it. */
    static final class AttemptLog {

        private final AttemptKey key;
        private final List<LogTable.Line> first = new ArrayList<>(0);
        private final Deque<LogTable.Line> latest = new ArrayDeque<>(0);
        private long numbered;
        private long droppedThrough;
        private boolean queued;
        private @Nullable Instant overflowedAt;

        AttemptLog(AttemptKey key, long linesBefore) {
            this.key = key;
            this.numbered = linesBefore;
        }

        /** For the attempt's own thread, which alone adds lines. */
        long numbered() {
            return numbered;
        }
    }

    void add(AttemptLog log, Instant at, String level, String logger, String message) {
        String name = Failure.storable(logger, 200);
        String text = Failure.storable(message, maxLineLength);
        synchronized (this) {
            if (log.numbered + 1 < LogTable.MAX_NUMBER) {
                add(log, LogTable.Line.of(log.key.number(), ++log.numbered, at, level, name, text));
            }
        }
    }

    private void add(AttemptLog log, LogTable.Line line) {
        if (!log.queued) {
            if (bytes + ATTEMPT_OVERHEAD > capacity) {
                droppedWithoutNotice++;
                return;
            }
            log.queued = true;
            bytes += ATTEMPT_OVERHEAD;
            unstored.add(log);
        }
        // The last quarter of the buffer is reserved for notices that say that lines were dropped.
        long room = capacity / 4 * 3 - sizeOf(line);
        while (!log.latest.isEmpty() && (log.latest.size() >= tail || bytes > room)) {
            bytes -= sizeOf(log.latest.remove());
        }
        log.overflowedAt = bytes > room ? line.at() : null;
        if (log.overflowedAt == null) {
            bytes += sizeOf(line);
            (log.numbered <= head ? log.first : log.latest).add(line);
        }
    }

    synchronized boolean holds(long atLeast) {
        return bytes >= atLeast;
    }

    /** Removes the oldest attempts' lines, until there are about this many bytes of them. */
    synchronized List<LogTable.Excerpt> take(long wanted) {
        List<LogTable.Excerpt> taken = new ArrayList<>();
        long target = bytes - wanted;
        while (bytes > target && !unstored.isEmpty()) {
            taken.add(empty(unstored.remove()));
        }
        return taken;
    }

    /** Returns how many lines were dropped since the last call while there was no room even for a notice about them. */
    synchronized long takeDroppedWithoutNotice() {
        long lines = droppedWithoutNotice;
        droppedWithoutNotice = 0;
        return lines;
    }

    private LogTable.Excerpt empty(AttemptLog log) {
        List<LogTable.Line> lines = new ArrayList<>(log.first);
        lines.addAll(log.latest);
        bytes -= ATTEMPT_OVERHEAD + lines.stream().mapToLong(LogBuffer::sizeOf).sum();
        if (log.overflowedAt != null) {
            lines.add(LogTable.Line.notice(log.key.number(), log.numbered, log.overflowedAt, OVERFLOW));
        }
        long dropFrom = Math.max(head, log.droppedThrough) + 1;
        log.droppedThrough = log.numbered - tail;
        log.first.clear();
        log.latest.clear();
        log.overflowedAt = null;
        log.queued = false;
        return new LogTable.Excerpt(log.key.partition(), log.key.number(), lines, dropFrom, log.droppedThrough);
    }

    private static long sizeOf(LogTable.Line line) {
        return LINE_OVERHEAD + 2L * line.message().length();
    }
}
