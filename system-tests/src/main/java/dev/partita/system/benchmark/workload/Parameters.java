package dev.partita.system.benchmark.workload;

import static java.util.Objects.requireNonNull;

import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;
import org.springframework.batch.core.step.StepExecution;

/** Reads the job parameters of the step that runs on this thread. */
public final class Parameters {

    private Parameters() {}

    public static int number(String name) {
        StepExecution step =
                requireNonNull(StepSynchronizationManager.getContext()).getStepExecution();
        return Integer.parseInt(text(step.getJobExecution().getJobParameters(), name));
    }

    static String text(JobParameters parameters, String name) {
        return requireNonNull(parameters.getParameter(name), name).value().toString();
    }
}
