package dev.partita.worker.internal.observe;

import dev.partita.internal.background.BackgroundLoop;
import dev.partita.internal.ledger.history.LogTable;
import dev.partita.internal.model.Fault;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;

/** Moves log lines from the buffer to the ledger in batches. During a database outage it keeps them and tries again. */
final class LogShipper implements BackgroundLoop.Owner {

    private static final Logger log = LoggerFactory.getLogger(LogShipper.class);
    private static final long BATCH_BYTES = 1 << 20;
    private static final Duration INTERVAL = Duration.ofMillis(100);

    private final LogTable logs;
    private final LogBuffer buffer;
    private final LogAppender appender;
    private final BackgroundLoop loop = BackgroundLoop.every(INTERVAL, "log shipper", this::shipOnce);
    private List<LogTable.Excerpt> batch = List.of();

    LogShipper(LogTable logs, LogBuffer buffer, LogAppender appender) {
        this.logs = logs;
        this.buffer = buffer;
        this.appender = appender;
    }

    private void shipOnce() {
        appender.attach();
        ship();
        if (buffer.holds(BATCH_BYTES)) {
            loop.wake();
        }
    }

    @Override
    public void start() {
        appender.attach();
        BackgroundLoop.Owner.super.start();
    }

    @Override
    public void stop() {
        loop.stop();
        appender.detach();
        try {
            while (ship() > 0) {
                log.debug("Stored a last batch of log lines");
            }
        } catch (DataAccessException e) {
            log.warn(
                    "Could not store the last log lines of partitions: {}",
                    e.getMostSpecificCause().getMessage());
        }
    }

    @Override
    public List<BackgroundLoop> loops() {
        return List.of(loop);
    }

    /** Starts before the first attempt, and stops after the last. */
    @Override
    public int getPhase() {
        return 1;
    }

    /** Stores one batch, and returns how many lines it had. */
    private synchronized int ship() {
        if (batch.isEmpty()) {
            batch = buffer.take(BATCH_BYTES);
        }
        int lines = batch.stream().mapToInt(excerpt -> excerpt.lines().size()).sum();
        if (lines > 0) {
            store();
        }
        batch = List.of();
        long droppedWithoutNotice = buffer.takeDroppedWithoutNotice();
        if (droppedWithoutNotice > 0) {
            log.warn("Dropped {} log lines of partitions, because partita.logs.buffer was full", droppedWithoutNotice);
        }
        return lines;
    }

    private void store() {
        try {
            logs.append(batch);
        } catch (DataAccessException e) {
            if (Fault.isTemporary(e)) {
                throw e;
            }
            log.error(
                    "Dropped log lines of {} partitions, which the database refused: {}",
                    batch.size(),
                    e.getMostSpecificCause().getMessage());
        }
    }
}
