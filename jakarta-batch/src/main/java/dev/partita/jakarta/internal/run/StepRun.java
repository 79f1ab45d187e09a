package dev.partita.jakarta.internal.run;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;
import org.springframework.batch.core.step.StepExecution;

/** The state of one execution of a step. It lives in step scope, because the Step bean is shared. */
interface StepRun {

    void begin() throws Exception;

    /** Called whatever the outcome, even if {@link #begin} threw. Returns the exit status. */
    String end();

    static <R extends StepRun> Optional<R> current(Class<R> type) {
        return Optional.ofNullable(StepSynchronizationManager.getContext())
                .map(context -> context.getAttribute(StepRun.class.getName()))
                .map(type::cast);
    }

    static StepExecutionListener listener(Function<StepExecution, StepRun> runs) {
        return new StepExecutionListener() {
            @Override
            public void beforeStep(StepExecution execution) {
                StepRun run = runs.apply(execution);
                requireNonNull(StepSynchronizationManager.getContext()).setAttribute(StepRun.class.getName(), run);
                Calls.run(run::begin);
            }

            @Override
            public @Nullable ExitStatus afterStep(StepExecution execution) {
                return current(StepRun.class)
                        .map(run -> new ExitStatus(run.end()))
                        .orElse(null);
            }
        };
    }
}
