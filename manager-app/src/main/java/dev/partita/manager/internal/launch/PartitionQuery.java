package dev.partita.manager.internal.launch;

import dev.partita.internal.ledger.query.PartitionSearch;
import dev.partita.internal.model.PartitionState;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/**
 * The query parameters that choose partitions. An empty one counts as absent.
 *
 * @param label {@code key:value}
 * @param labelPrefix {@code key:start of the value}
 * @param worker that of the last attempt
 * @param triedOn the worker of any attempt
 */
public record PartitionQuery(
        @Nullable String status,
        @Nullable String label,
        @Nullable String labelPrefix,
        @Nullable String worker,
        @Nullable String triedOn,
        @Nullable String name) {

    public PartitionSearch.Filter toFilter() {
        if (Stream.of(label, labelPrefix, worker, triedOn, name)
                .anyMatch(text -> text != null && text.indexOf(0) >= 0)) {
            throw Refusal.invalid("No label, worker or name has a NUL in it");
        }
        PartitionSearch.Label exact = labelOf(label, false);
        PartitionSearch.Label prefix = labelOf(labelPrefix, true);
        if (exact != null && prefix != null) {
            throw Refusal.invalid("Give label or labelPrefix, not both");
        }
        return new PartitionSearch.Filter(
                state(), exact != null ? exact : prefix, chosenWorker(), StringUtils.hasLength(name) ? name : null);
    }

    private PartitionSearch.@Nullable Worker chosenWorker() {
        if (triedOn == null || triedOn.isEmpty()) {
            return worker == null || worker.isEmpty() ? null : new PartitionSearch.Worker(worker, false);
        }
        if (StringUtils.hasLength(worker)) {
            throw Refusal.invalid("Give worker or triedOn, not both");
        }
        return new PartitionSearch.Worker(triedOn, true);
    }

    private @Nullable PartitionState state() {
        if (status == null || status.isEmpty()) {
            return null;
        }
        List<PartitionState> shown = Stream.of(PartitionState.values())
                .map(PartitionState::shown)
                .distinct()
                .toList();
        return shown.stream()
                .filter(state -> state.name().equalsIgnoreCase(status))
                .findFirst()
                .orElseThrow(() -> Refusal.invalid("status is '%s', but must be one of %s".formatted(status, shown)));
    }

    private static PartitionSearch.@Nullable Label labelOf(@Nullable String text, boolean prefix) {
        if (text == null || text.isEmpty()) {
            return null;
        }
        int colon = text.indexOf(':');
        if (colon < 1) {
            throw Refusal.invalid("The label is '%s', but must have the form key:value".formatted(text));
        }
        return new PartitionSearch.Label(text.substring(0, colon), text.substring(colon + 1), prefix);
    }
}
