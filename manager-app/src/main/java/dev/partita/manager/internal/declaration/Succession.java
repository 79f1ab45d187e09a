package dev.partita.manager.internal.declaration;

import dev.partita.manager.internal.declaration.DeclarationTable.Row;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Decides which declarations of other managers a live manager ends, for one subject. A manager that has crashed or is
 * restarting may have had the newest settings, so its absence alone ends nothing.
 *
 * <p>A safeguard, such as a key, a secret or a receiver, gives way only to new settings. A manager with settings that the
 * cluster has had before, or with no safeguard at all, may have been started by mistake, and that cannot be told from a
 * rollback. So the safeguard then holds until an operator ends it.
 *
 * @param own the live manager's declaration
 */
record Succession(Row own, List<Row> others, Function<Row, Set<String>> safeguards) {

    /** How long a manager that has shut down may take to start again. */
    static final Duration TIME_TO_RESTART = Duration.ofMinutes(2);

    /**
     * Returns the one whose place this manager takes, among those that were last heard before it started. One with the same
     * value comes first: a manager that restarts with old settings must not end another's new ones. The one that is
     * returned may not have been declared lost yet.
     */
    Optional<Row> predecessor() {
        return others.stream()
                .filter(other -> other.heardAt().isBefore(own.startedAt()) && mayEnd(other))
                .min(Comparator.comparing((Row other) -> !other.value().equals(own.value()))
                        .thenComparing(Row::since)
                        .thenComparing(Row::heardAt));
    }

    /** Returns those that end whoever takes their place. */
    List<Row> outdated() {
        return others.stream()
                .filter(other -> !other.isUp() && (wentBeforeTheseSettingsCame(other) || wasRolledOver(other)))
                .filter(this::mayEnd)
                .toList();
    }

    /** Returns those of managers that are down which this manager may not end, and no live manager shares. */
    List<Row> kept() {
        return others.stream()
                .filter(other -> !mayEnd(other))
                .filter(other -> others.stream()
                        .noneMatch(one -> one.isUp() && one.value().equals(other.value())))
                .toList();
    }

    private boolean mayEnd(Row other) {
        Set<String> remaining = safeguards.apply(own);
        boolean isNew = !remaining.isEmpty() && own.firstSeen().isAfter(other.since());
        return isNew || remaining.containsAll(safeguards.apply(other));
    }

    private boolean wentBeforeTheseSettingsCame(Row other) {
        return other.heardAt().isBefore(own.since());
    }

    /** A rolling change may start the new manager first, and then shut the old one down. */
    private boolean wasRolledOver(Row other) {
        return other.status().equals("GONE")
                && other.startedAt().isBefore(own.startedAt())
                && other.heardAt().plus(TIME_TO_RESTART).isBefore(other.readAt());
    }
}
