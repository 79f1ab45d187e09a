package dev.partita.manager.internal.run;

import dev.partita.ContextPropagator;
import dev.partita.internal.context.RunContexts;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.scope.context.StepContext;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;
import org.springframework.batch.core.step.StepExecution;

/** Keeps a run's context on the job's thread, and on the further threads on which a split flow runs its steps. */
final class ThreadContexts {

    private static final Logger log = LoggerFactory.getLogger(ThreadContexts.class);

    private final RunContexts contexts;
    private final Map<String, String> values;
    private final Set<Thread> threadsWithContext = ConcurrentHashMap.newKeySet();
    private final Set<Long> startedSteps = ConcurrentHashMap.newKeySet();
    private final Map<Long, ContextPropagator.Scope> scopesByStep = new ConcurrentHashMap<>();

    ThreadContexts(RunContexts contexts, JobExecution job) {
        this.contexts = contexts;
        this.values = RunContexts.storedIn(job);
    }

    /** Does nothing on a thread that has the context already. */
    ContextPropagator.Scope enter() {
        Thread thread = Thread.currentThread();
        if (threadsWithContext.contains(thread)) {
            return () -> {};
        }
        ContextPropagator.Scope scope = contexts.restore(values);
        threadsWithContext.add(thread);
        return () -> {
            threadsWithContext.remove(thread);
            try {
                scope.close();
            } catch (RuntimeException e) {
                log.error("A context could not be closed. The outcome of its work is stored already, and stands.", e);
            }
        };
    }

    /**
     * Restores the context for a step. It is called when the step first stores itself, which is on its own thread and
     * before its listeners run.
     */
    void stepRuns(StepExecution step) {
        if (startedSteps.add(step.getId())) {
            scopesByStep.put(step.getId(), enter());
        }
    }

    /**
     * Arranges for the context to be closed when the step's scope ends, because its listeners and streams still need
     * it.
     */
    void stepEnds(StepExecution step) {
        ContextPropagator.Scope scope = scopesByStep.remove(step.getId());
        if (scope == null) {
            return;
        }
        StepContext stepScope = StepSynchronizationManager.getContext();
        if (stepScope != null && stepScope.getStepExecution().equals(step)) {
            stepScope.registerDestructionCallback(ThreadContexts.class.getName(), scope::close);
        } else {
            scope.close();
        }
    }
}
