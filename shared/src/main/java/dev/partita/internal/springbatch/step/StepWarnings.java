package dev.partita.internal.springbatch.step;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.dao.DataAccessException;
import org.springframework.util.ConcurrentLruCache;

/** Warns of what a step may repeat after a crash: once in this node's log, and once for each run in the console. */
public final class StepWarnings {

    public interface Store {
        void add(long run, String step, String text);
    }

    private record Key(String step, String text) {}

    private static final Logger log = LoggerFactory.getLogger(StepWarnings.class);

    private final Store store;
    private final Set<Key> logged = ConcurrentHashMap.newKeySet();

    /** For each run, the warnings that have been stored. */
    private final ConcurrentLruCache<Long, Set<Key>> stored =
            new ConcurrentLruCache<>(256, run -> ConcurrentHashMap.newKeySet());

    public StepWarnings(Store store) {
        this.store = store;
    }

    void warn(StepExecution execution, String step, String text) {
        Key key = new Key(step, text);
        if (logged.add(key)) {
            log.warn("Step '{}': {}.", step, text);
        }
        long run = execution.getJobExecution().getJobInstance().getId();
        try {
            if (stored.get(run).add(key)) {
                store.add(run, step, text);
            }
        } catch (DataAccessException e) {
            stored.get(run).remove(key);
            log.debug("The warning will be stored the next time", e);
        }
    }
}
