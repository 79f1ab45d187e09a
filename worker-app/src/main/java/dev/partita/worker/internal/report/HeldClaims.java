package dev.partita.worker.internal.report;

import dev.partita.internal.model.AttemptKey;
import dev.partita.internal.model.Claim;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Knows which claims this worker holds, from before they are made until their attempts' ends are recorded. */
public final class HeldClaims {

    private final Map<UUID, Integer> unrecorded = new ConcurrentHashMap<>();

    /** Makes a claim with a new token. If the claim's outcome is unknown, the token is forgotten, and so released. */
    public List<Claim> make(Function<UUID, List<Claim>> claim) {
        UUID token = UUID.randomUUID();
        unrecorded.put(token, 1);
        try {
            List<Claim> won = claim.apply(token);
            unrecorded.merge(token, won.size(), Integer::sum);
            return won;
        } finally {
            release(token);
        }
    }

    public boolean holds(AttemptKey key) {
        return unrecorded.containsKey(key.token());
    }

    void recorded(AttemptKey key) {
        release(key.token());
    }

    private void release(UUID token) {
        unrecorded.computeIfPresent(token, (same, count) -> count == 1 ? null : count - 1);
    }
}
