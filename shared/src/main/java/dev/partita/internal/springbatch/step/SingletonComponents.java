package dev.partita.internal.springbatch.step;

import dev.partita.internal.objects.Fields;
import dev.partita.internal.objects.Parts;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aop.framework.Advised;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.batch.infrastructure.item.ItemStream;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.batch.infrastructure.item.file.MultiResourceItemWriter;
import org.springframework.batch.infrastructure.item.file.ResourceAwareItemWriterItemStream;
import org.springframework.dao.DataAccessException;
import org.springframework.util.ConcurrentLruCache;

/**
 * Lets one execution at a time use a reader or file writer that has state. A singleton may be wanted by two partitions, by
 * two runs, or by the new thread of an adopted run while the old one is still ending.
 */
public final class SingletonComponents {

    /** Shows a warning with its run in the console. */
    public interface Warnings {
        void add(long run, String step, String text);
    }

    private record StepOfRun(long run, String step) {}

    private static final String HAS_WAITED =
            "It has waited for a reader or file writer that another execution in the same process was using. Make that bean @StepScope to let them run at once";
    private static final Logger log = LoggerFactory.getLogger(SingletonComponents.class);

    private static final ClassValue<Boolean> HAS_STATE = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            if (ResourceAwareItemWriterItemStream.class.isAssignableFrom(type)
                    || MultiResourceItemWriter.class.isAssignableFrom(type)) {
                return true;
            }
            // Spring Batch's other readers take from a queue, or only pass a call on.
            boolean mayHaveState =
                    ItemStream.class.isAssignableFrom(type) || !type.getName().startsWith("org.springframework.");
            return ItemReader.class.isAssignableFrom(type)
                    && mayHaveState
                    && Fields.of(type).stream().anyMatch(field -> !Modifier.isFinal(field.getModifiers()));
        }
    };

    /** It is its own lock. Those who wait on it are notified when a lease ends. */
    private final Set<Object> inUse = Collections.newSetFromMap(new IdentityHashMap<>());

    private final Set<String> logged = ConcurrentHashMap.newKeySet();
    private final ConcurrentLruCache<StepOfRun, Boolean> shown;

    SingletonComponents(Warnings warnings) {
        this.shown = new ConcurrentLruCache<>(256, waiter -> {
            warnings.add(waiter.run(), waiter.step(), HAS_WAITED);
            return true;
        });
    }

    Lease leaseFor(FencedStepExecution execution, String step) {
        return new Lease(execution, step);
    }

    /** The components that one execution is using. */
    final class Lease implements AutoCloseable {

        private final FencedStepExecution execution;
        private final String step;
        private final Set<Object> taken = Collections.newSetFromMap(new IdentityHashMap<>(2));

        private boolean waiting;

        private Lease(FencedStepExecution execution, String step) {
            this.execution = execution;
            this.step = step;
        }

        /** A scoped bean must not be created before the step's listeners have run. */
        void takeOutsideScopes(List<Object> components) throws JobInterruptedException {
            take(Parts.outsideScopes(
                    components.stream().filter(Lease::isReaderOrWriter).toList(), Lease::isReaderOrWriter));
        }

        /** Also takes the singletons inside the step's scoped streams. */
        void takeAll(List<Object> components) throws JobInterruptedException {
            List<Object> streams = components.stream()
                    .filter(component -> component instanceof ItemStream && component instanceof Advised)
                    .toList();
            if (!streams.isEmpty()) {
                take(Parts.of(streams, part -> part instanceof ItemStream));
            }
        }

        /** Tells whether it was stopped while another execution had one of its components. */
        boolean isWaiting() {
            return waiting;
        }

        @Override
        public void close() {
            if (!taken.isEmpty()) {
                synchronized (inUse) {
                    taken.forEach(inUse::remove);
                    inUse.notifyAll();
                }
            }
        }

        private void take(List<Object> parts) throws JobInterruptedException {
            List<Object> wanted = new ArrayList<>(parts);
            wanted.removeIf(part -> !HAS_STATE.get(part.getClass()) || taken.contains(part));
            while (!wanted.isEmpty() && !tryToTake(wanted)) {
                waiting = true;
                warnOfWait();
                if (execution.isTerminateOnly() || Thread.currentThread().isInterrupted()) {
                    throw new JobInterruptedException("JobExecution interrupted.");
                }
            }
            waiting = false;
        }

        /** Once in this node's log, and once for each run in the console. */
        private void warnOfWait() {
            if (logged.add(step)) {
                log.warn("Step '{}': {}.", step, HAS_WAITED);
            }
            try {
                shown.get(new StepOfRun(
                        execution.getJobExecution().getJobInstance().getId(), step));
            } catch (DataAccessException e) {
                log.debug("The warning will be stored the next time", e);
            }
        }

        private boolean tryToTake(List<Object> wanted) {
            long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(200);
            synchronized (inUse) {
                while (wanted.stream().anyMatch(inUse::contains)) {
                    long left = deadline - System.nanoTime();
                    if (left <= 0) {
                        return false;
                    }
                    try {
                        TimeUnit.NANOSECONDS.timedWait(inUse, left);
                    } catch (InterruptedException e) {
                        Thread.currentThread().interrupt();
                        return false;
                    }
                }
                inUse.addAll(wanted);
            }
            taken.addAll(wanted);
            return true;
        }

        private static boolean isReaderOrWriter(Object part) {
            return part instanceof ItemReader<?> || part instanceof ItemWriter<?>;
        }
    }
}
