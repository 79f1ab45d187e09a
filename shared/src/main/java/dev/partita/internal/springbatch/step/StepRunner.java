package dev.partita.internal.springbatch.step;

import dev.partita.ContextPropagator;
import dev.partita.internal.objects.Parts;
import dev.partita.internal.springbatch.reader.StepReader;
import io.micrometer.observation.Observation;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.aop.framework.Advised;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.scope.context.JobSynchronizationManager;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;
import org.springframework.batch.core.step.AbstractStep;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.batch.infrastructure.item.ItemStream;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.batch.infrastructure.item.file.MultiResourceItemWriter;
import org.springframework.batch.infrastructure.item.support.AbstractFileItemWriter;
import org.springframework.batch.infrastructure.item.support.CompositeItemStream;
import org.springframework.batch.infrastructure.item.xml.StaxEventItemWriter;
import org.springframework.batch.infrastructure.repeat.RepeatException;

/**
 * Runs steps, on workers and managers alike. It takes a stock step's parts and calls them itself, in place of
 * {@code Step.execute}, so that each transaction commits with its checkpoint or not at all.
 *
 * <p>It calls {@code beforeStep}, the work and {@code afterStep}, and closes the streams. Unlike in Spring Batch, a failure in any
 * of these fails the step, and its end is stored only after all.
 */
public final class StepRunner {

    private final StepServices services;
    private final List<StepObserver> observers = new CopyOnWriteArrayList<>();

    public StepRunner(StepServices services) {
        this.services = services;
    }

    /** Runs the step to its end, and leaves the outcome in the execution. */
    public void run(Step step, FencedStepExecution execution) throws JobInterruptedException {
        if (step instanceof Advised) {
            // Its aspects run first. The advice that FlowInstrumenter has added last comes back here with the target.
            step.execute(execution);
        } else {
            runInScopes(new StepRun(services, services.partsOf(step), execution, this::notify));
        }
    }

    public JobCallbacks jobCallbacks() {
        return new JobCallbacks(services, this::notify);
    }

    public List<StepObserver> observers() {
        return observers;
    }

    private void runInScopes(StepRun run) {
        FencedStepExecution execution = run.execution();
        run.start();
        try (ContextPropagator.Scope context = execution.owner().enterContext();
                SingletonComponents.Lease singletons = services.singletons()
                        .leaseFor(execution, run.parts().step().getName(), services.warnings())) {
            JobSynchronizationManager.register(execution.getJobExecution());
            StepSynchronizationManager.register(execution);
            try {
                if (run.parts().step() instanceof AbstractStep standard) {
                    runStandard(run, standard, singletons);
                } else {
                    runForeign(run);
                }
                attempt(run, run.transactions()::close);
            } finally {
                // A step with a life cycle of its own has destroyed its scoped beans by now.
                attempt(
                        run,
                        run.parts().step() instanceof AbstractStep && !run.wasKilled()
                                ? StepSynchronizationManager::release
                                : StepSynchronizationManager::close);
                JobSynchronizationManager.close();
            }
            storeEnd(run);
        }
    }

    private void runStandard(StepRun run, AbstractStep step, SingletonComponents.Lease singletons) {
        FencedStepExecution execution = run.execution();
        List<Object> components = run.parts().components();
        StepRun.log.info("Executing step: [{}]", execution.getStepName());
        StepListeners listeners = new StepListeners(run, step);
        StepWork work = run.parts().work().apply(run);
        Observation observation = run.observations().startStep(step);
        try (Observation.Scope ignored = observation.openScope()) {
            // A component that another execution is using must not be called, or closed, by this one.
            if (!attempt(run, () -> singletons.takeOutsideScopes(components))) {
                run.end();
                return;
            }
            attempt(run, () -> {
                run.files().resume();
                listeners.beforeStep();
                singletons.takeAll(components);
                work.open();
                work.run();
                run.complete();
            });
            run.end();
            attempt(run, () -> {
                execution.owner().workEnds(execution, run.transactions().hasRolledBackWork());
                notify(execution, StepObserver.Point.BEFORE_END);
            });
            if (!run.wasKilled()) {
                attempt(run, () -> run.changeExit(listeners::afterStep));
            }
            if (run.wasKilled()) {
                attempt(run, () -> releaseStreams(run));
            } else if (!singletons.isWaiting()) {
                attempt(run, work::close);
            }
        } finally {
            run.observations().stopStep(observation);
        }
    }

    /** A Step that is no AbstractStep sets its own status, and calls its own listeners. */
    private static void runForeign(StepRun run) {
        FencedStepExecution execution = run.execution();
        attempt(run, run.parts().work().apply(run)::run);
        if (execution.getEndTime() == null) {
            execution.setEndTime(LocalDateTime.now(ZoneId.systemDefault()));
        }
        execution.getFailureExceptions().forEach(execution.owner()::reportFailure);
    }

    /** Frees the connections and files that would go with a killed process. Any other writer might flush as it closes. */
    private static void releaseStreams(StepRun run) {
        List<Object> streams = run.parts().components().stream()
                .filter(ItemStream.class::isInstance)
                .toList();
        List<ItemStream> holders =
                Parts.of(streams, part -> part instanceof ItemStream || part instanceof ItemWriter<?>).stream()
                        .filter(part -> part instanceof ItemStream
                                && (part instanceof ItemReader<?>
                                        || part instanceof AbstractFileItemWriter<?>
                                        || part instanceof MultiResourceItemWriter<?>
                                        || part instanceof StaxEventItemWriter<?>))
                        .map(ItemStream.class::cast)
                        .toList();
        run.files().close(new CompositeItemStream(holders)::close);
    }

    private void storeEnd(StepRun run) {
        FencedStepExecution execution = run.execution();
        try {
            notify(execution, StepObserver.Point.AFTER_END);
            if (execution.getStatus() == BatchStatus.COMPLETED) {
                StepReader.deleteKeys(
                        execution.getExecutionContext(), () -> execution.owner().itemKeysOf(execution));
                StepReader.forget(execution.getExecutionContext());
                StepMarks.WHILE_RUNNING.forEach(execution.getExecutionContext()::remove);
            }
        } catch (RuntimeException e) {
            run.fail(e);
        }
        execution.owner().stepEnds(execution);
    }

    private interface Part {
        void run() throws Exception;
    }

    /** Tells whether the part has succeeded. If not, the step has failed or stopped. */
    private static boolean attempt(StepRun run, Part part) {
        try {
            part.run();
            return true;
        } catch (Throwable e) {
            run.fail(e instanceof RepeatException && e.getCause() != null ? e.getCause() : e);
            return false;
        }
    }

    private void notify(FencedStepExecution execution, StepObserver.Point point) {
        for (StepObserver observer : observers) {
            observer.reached(execution, point);
        }
    }
}
