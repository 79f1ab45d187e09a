package dev.partita.manager.internal.run;

import dev.partita.internal.model.Fault;
import dev.partita.internal.model.OwnershipToken;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The runs that this manager has released because of the platform. Adopting one of them again does not count against
 * it, and waits longer each time that the platform interrupts it.
 */
public final class PlatformInterruptions {

    /** A run that has been executed for this long since its last interruption starts counting anew. */
    private static final Duration RECOVERED_AFTER = Duration.ofMinutes(1);

    private record Interruption(
            OwnershipToken token,
            int number,
            long at,
            @Nullable String cause) {}

    private final Map<Long, Interruption> lastOfRun = new ConcurrentHashMap<>();

    /** Also those that were not the platform's. */
    private final Map<Long, String> lastCauses = new ConcurrentHashMap<>();

    void note(OwnedRun run) {
        Optional.ofNullable(run.interruption()).ifPresent(cause -> lastCauses.put(run.id(), cause));
        if (!run.wasInterruptedByPlatform()) {
            return;
        }
        lastOfRun.compute(run.id(), (id, last) -> {
            int earlier = last == null || run.heldFor().compareTo(RECOVERED_AFTER) > 0 ? 0 : last.number();
            return new Interruption(run.token(), earlier + 1, System.nanoTime(), run.interruption());
        });
    }

    void keepOnly(Set<Long> runs) {
        lastOfRun.keySet().retainAll(runs);
        lastCauses.keySet().retainAll(runs);
    }

    /** Returns the failure for which this manager last released the run, whoever's fault that was. */
    public Optional<String> lastCauseFor(long run) {
        return Optional.ofNullable(lastCauses.get(run));
    }

    /** Returns the failure of the run's last interruption. */
    Optional<String> causeFor(long run) {
        return Optional.ofNullable(lastOfRun.get(run)).map(Interruption::cause);
    }

    public boolean include(OwnershipToken token) {
        return find(token).isPresent();
    }

    public boolean isWaiting(OwnershipToken token) {
        return find(token)
                .filter(last -> System.nanoTime() - last.at()
                        < Fault.waitAfter(last.number()).toNanos())
                .isPresent();
    }

    private Optional<Interruption> find(OwnershipToken token) {
        return Optional.ofNullable(lastOfRun.get(token.run()))
                .filter(last -> last.token().equals(token));
    }
}
