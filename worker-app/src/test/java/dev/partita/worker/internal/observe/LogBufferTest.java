package dev.partita.worker.internal.observe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.internal.ledger.history.LogTable;
import dev.partita.internal.model.AttemptKey;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.util.unit.DataSize;

class LogBufferTest {

    private static final DataSize CAPACITY = DataSize.ofKilobytes(256);

    private final LogBuffer buffer = new LogBuffer(new LogProperties(true, 10, 1_000, CAPACITY));

    @Test
    void anAttemptKeepsItsFirstLinesAndItsLatest() {
        LogBuffer.AttemptLog log = logOf(1);
        IntStream.rangeClosed(1, 50).forEach(n -> add(log, Integer.toString(n)));

        LogTable.Excerpt excerpt = buffer.take(Integer.MAX_VALUE).get(0);

        assertThat(excerpt.lines())
                .extracting(LogTable.Line::message)
                .containsExactly("1", "2", "43", "44", "45", "46", "47", "48", "49", "50");
        assertThat(List.of(excerpt.dropFrom(), excerpt.dropTo())).containsExactly(3L, 42L);
        assertThat(buffer.holds(1)).isFalse();
    }

    @Test
    void aFullBufferDropsLinesAndAccountsForEach() {
        int attempts = 2_000;
        IntStream.range(0, attempts).forEach(partition -> add(logOf(partition), "x".repeat(5_000)));
        assertThat(buffer.holds(CAPACITY.toBytes() + 1)).isFalse();

        Map<String, Long> byLogger = buffer.take(Integer.MAX_VALUE).stream()
                .flatMap(excerpt -> excerpt.lines().stream())
                .collect(Collectors.groupingBy(LogTable.Line::logger, Collectors.counting()));

        assertThat(byLogger).containsOnlyKeys("job", "partita");
        assertThat(byLogger.get("job") + byLogger.get("partita") + buffer.takeDroppedWithoutNotice())
                .isEqualTo(attempts);
    }

    private static LogBuffer.AttemptLog logOf(long partition) {
        return new LogBuffer.AttemptLog(new AttemptKey(partition, 1, UUID.randomUUID()), 0);
    }

    private void add(LogBuffer.AttemptLog log, String message) {
        buffer.add(log, Instant.EPOCH, "INFO", "job", message);
    }
}
