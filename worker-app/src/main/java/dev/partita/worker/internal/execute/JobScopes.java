package dev.partita.worker.internal.execute;

import dev.partita.ContextPropagator;
import dev.partita.internal.context.RunContexts;
import dev.partita.internal.model.Claim;
import dev.partita.internal.springbatch.repository.BatchRepository;
import dev.partita.internal.springbatch.step.FencedJobExecution;
import dev.partita.internal.springbatch.step.RepositoryTransactions;
import dev.partita.internal.springbatch.step.StepOwner;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.scope.context.JobSynchronizationManager;
import org.springframework.util.ConcurrentLruCache;
import org.springframework.util.function.SingletonSupplier;

/**
 * Gives partitions their job execution, which is loaded once for a plan, and their {@code @JobScope}. Partitions that
 * overlap on this worker share the scope's beans, and the last to leave destroys them.
 */
public final class JobScopes {

    private record Key(long plan, long openedBy, long jobExecution) {

        static Key of(Claim claim) {
            return new Key(claim.settings().plan(), claim.settings().openedBy(), claim.jobExecutionId());
        }
    }

    private static final class Scope {
        int users;
    }

    private final ConcurrentLruCache<Key, Supplier<JobExecution>> stored;
    private final ConcurrentLruCache<Key, Map<String, String>> captured;
    private final RunContexts contexts;
    private final Map<Key, Scope> scopes = new HashMap<>();

    JobScopes(BatchRepository batch, RepositoryTransactions transactions, RunContexts contexts) {
        // The job's context is stored before a plan's first dispatch, so a copy stays valid until the plan is opened
        // again. The cache holds suppliers, because it would otherwise load once for each slot that starts at the same
        // time.
        this.stored = new ConcurrentLruCache<>(
                64, key -> SingletonSupplier.of(() -> transactions.join(() -> batch.jobExecution(key.jobExecution()))));
        this.captured = new ConcurrentLruCache<>(
                64, key -> RunContexts.storedIn(stored.get(key).get()));
        this.contexts = contexts;
    }

    /** Restores the context of the claim's run on the calling thread, which need not be a slot's. */
    ContextPropagator.Scope openContext(Claim claim) {
        return contexts.restore(captured.get(Key.of(claim)));
    }

    /** Returns the claim's job execution, as the manager has stored it. */
    JobExecution jobOf(Claim claim) {
        return stored.get(Key.of(claim)).get();
    }

    /** Enters the scope on this thread. */
    OpenScope enter(Claim claim, StepOwner owner) {
        Key key = Key.of(claim);
        JobExecution job = jobOf(claim);
        synchronized (scopes) {
            Scope scope = scopes.computeIfAbsent(key, absent -> new Scope());
            scope.users++;
            OpenScope openScope = new OpenScope(key, job, scope);
            JobSynchronizationManager.register(openScope.executionFor(owner));
            return openScope;
        }
    }

    final class OpenScope {

        private final Key key;
        private final JobExecution job;
        private final Scope scope;

        private OpenScope(Key key, JobExecution job, Scope scope) {
            this.key = key;
            this.job = job;
            this.scope = scope;
        }

        boolean isFor(Claim claim) {
            return key.equals(Key.of(claim));
        }

        /** Returns a copy for one attempt, so that no attempt sees what another puts in the job's context. */
        FencedJobExecution executionFor(StepOwner owner) {
            return new ScopedJobExecution(job, owner, scope);
        }

        void close() {
            synchronized (scopes) {
                if (--scope.users > 0) {
                    JobSynchronizationManager.close();
                    return;
                }
                scopes.remove(key);
            }
            JobSynchronizationManager.release();
        }
    }

    /**
     * Spring Batch finds a job's scope by equality. Two of these are equal if they share a scope, and none is equal to
     * the job execution of a manager in the same JVM.
     */
    private static final class ScopedJobExecution extends FencedJobExecution {

        private final transient Scope scope;

        ScopedJobExecution(JobExecution stored, StepOwner owner, Scope scope) {
            super(stored, owner);
            this.scope = scope;
            setStatus(BatchStatus.STARTED);
            Optional.ofNullable(stored.getStartTime()).ifPresent(this::setStartTime);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof ScopedJobExecution that && scope.equals(that.scope);
        }

        @Override
        public int hashCode() {
            return scope.hashCode();
        }
    }
}
