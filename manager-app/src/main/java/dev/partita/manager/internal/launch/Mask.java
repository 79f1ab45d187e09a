package dev.partita.manager.internal.launch;

import dev.partita.internal.ledger.history.LogTable;
import dev.partita.internal.ledger.query.PartitionSearch;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.lang.Contract;

/** Hides secret parameters: by their names where those are known, and by their values in any other text. */
public record Mask(List<String> names, List<String> values) {
    public static final String HIDDEN = "******";
    static final Mask NONE = new Mask(List.of(), List.of());

    /** A shorter value would be found in texts that have nothing to do with it. */
    private static final int SHORTEST_VALUE = 4;

    /** The longest value goes first, since it may hold another. */
    public Mask {
        values = values.stream()
                .filter(value -> value.length() >= SHORTEST_VALUE)
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    /** Returns a mask that also knows the values of these parameters. */
    public Mask plus(Map<String, ?> parameters) {
        Stream<String> given =
                names.stream().map(parameters::get).filter(Objects::nonNull).map(Object::toString);
        return new Mask(names, Stream.concat(values.stream(), given).toList());
    }

    @Contract("!null -> !null")
    public @Nullable String text(@Nullable String text) {
        return text == null ? null : values.stream().reduce(text, (masked, value) -> masked.replace(value, HIDDEN));
    }

    public Map<String, String> texts(Map<String, String> entries) {
        Map<String, String> masked = new LinkedHashMap<>(entries);
        masked.replaceAll((name, value) -> names.contains(name) ? HIDDEN : text(value));
        return masked;
    }

    public Map<String, Object> entries(Map<String, ?> entries) {
        Map<String, Object> masked = new LinkedHashMap<>(entries);
        masked.replaceAll((name, value) -> names.contains(name) ? HIDDEN : nested(value));
        return masked;
    }

    @SuppressWarnings("unchecked") // The keys of JSON are texts.
    private Object nested(Object value) {
        if (value instanceof Map<?, ?> map) {
            return entries((Map<String, ?>) map);
        }
        if (value instanceof List<?> list) {
            return list.stream().map(this::nested).toList();
        }
        return value instanceof String text ? text(text) : value;
    }

    public PartitionSearch.Item item(PartitionSearch.Item item) {
        return new PartitionSearch.Item(
                item.id(),
                item.name(),
                item.status(),
                item.worker(),
                item.attempts(),
                item.labels(),
                text(item.error()),
                item.readCount(),
                item.writeCount(),
                item.startedAt(),
                item.endedAt(),
                item.millis(),
                item.splitFrom(),
                item.splitInto());
    }

    public PartitionSearch.Attempt attempt(PartitionSearch.Attempt attempt) {
        return new PartitionSearch.Attempt(
                attempt.number(),
                attempt.worker(),
                attempt.version(),
                attempt.outcome(),
                attempt.startedAt(),
                attempt.endedAt(),
                attempt.counts(),
                attempt.rollbacks(),
                text(attempt.error()),
                text(attempt.stackTrace()),
                texts(attempt.parameters()),
                attempt.undo(),
                attempt.undone());
    }

    public LogTable.Line line(LogTable.Line line) {
        return new LogTable.Line(
                line.sequence(), line.attempt(), line.at(), line.level(), line.logger(), text(line.message()));
    }
}
