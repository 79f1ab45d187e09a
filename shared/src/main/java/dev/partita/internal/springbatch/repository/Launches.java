package dev.partita.internal.springbatch.repository;

import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInstance;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/** The manager's part in the launch of a job, whoever launches it. */
public interface Launches {

    /** Tells whether launches of this job are Partita's business. Other jobs are left wholly to Spring Batch. */
    boolean covers(String job);

    /** Tells whether a JobOperator on this thread is on its way to launch a job. */
    boolean isLaunching();

    /** Returns the instance that a launch with these parameters means, however they are spelled. */
    @Nullable
    JobInstance instanceFor(String job, JobParameters parameters);

    /** Creates a job instance and its first execution, as a run that this manager owns. */
    JobExecution start(String job, JobParameters parameters);

    /** Creates a further execution of an instance, as a run that this manager owns. */
    JobExecution restart(JobInstance instance, JobParameters parameters, ExecutionContext context);

    /** Makes the key of this instance free for a new one. The test kit runs the same day again and again. */
    void releaseKeyOf(JobInstance instance);

    /** Returns the last execution without its partitions, if it is a launch that asks; otherwise null. */
    @Nullable
    JobExecution lastExecutionForLaunch(JobInstance instance);
}
