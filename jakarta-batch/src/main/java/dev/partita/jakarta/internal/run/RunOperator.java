package dev.partita.jakarta.internal.run;

import static java.util.Objects.requireNonNull;

import dev.partita.RunRefusedException;
import dev.partita.Runs;
import dev.partita.jakarta.internal.xml.JobXml;
import jakarta.batch.operations.BatchRuntimeException;
import jakarta.batch.operations.JobExecutionAlreadyCompleteException;
import jakarta.batch.operations.JobExecutionIsRunningException;
import jakarta.batch.operations.JobExecutionNotMostRecentException;
import jakarta.batch.operations.JobExecutionNotRunningException;
import jakarta.batch.operations.JobRestartException;
import jakarta.batch.operations.JobStartException;
import jakarta.batch.operations.NoSuchJobExecutionException;
import jakarta.batch.operations.NoSuchJobInstanceException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInstance;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.job.parameters.JobParametersBuilder;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.dao.EmptyResultDataAccessException;

/** The Jakarta JobOperator. It makes its changes through {@link Runs}, and reads from the JobRepository. */
public final class RunOperator implements jakarta.batch.operations.JobOperator {
    private static final Deque<Supplier<Manager>> MANAGERS = new ConcurrentLinkedDeque<>();

    /** @param jobs by the name of each one's file, without its ending */
    public record Manager(Runs runs, JobRepository repository, Map<String, JobKit> jobs) {}

    /** Makes a manager that of {@code BatchRuntime.getJobOperator()}, for as long as it is open. */
    public static final class Registration implements AutoCloseable {
        private final Supplier<Manager> manager;

        public Registration(Supplier<Manager> manager) {
            this.manager = manager;
            MANAGERS.push(manager);
        }

        @Override
        public void close() {
            MANAGERS.remove(manager);
        }
    }

    private record Instance(long id, String job) implements jakarta.batch.runtime.JobInstance {
        @Override
        public long getInstanceId() {
            return id;
        }

        @Override
        public String getJobName() {
            return job;
        }
    }

    private final Supplier<Manager> manager;

    /** For {@code BatchRuntime}, which finds this class as a service. */
    public RunOperator() {
        this(() -> Optional.ofNullable(MANAGERS.peek())
                .orElseThrow(() ->
                        new BatchRuntimeException("No Partita manager with a job XML file is running in this JVM"))
                .get());
    }

    public RunOperator(Supplier<Manager> manager) {
        this.manager = manager;
    }

    @Override
    public long start(String jobXmlName, @Nullable Properties parameters) {
        JobKit job = manager.get().jobs().get(jobXmlName);
        if (job == null) {
            throw new JobStartException("There is no job file named %s.xml".formatted(jobXmlName));
        }
        try {
            JobParameters unique = builderOf(parameters)
                    .addString(ExecutionView.INSTANCE, UUID.randomUUID().toString())
                    .toJobParameters();
            return executionsOf(runs().launch(job.xml().name(), unique).id())
                    .get(0)
                    .getExecutionId();
        } catch (RunRefusedException e) {
            throw new JobStartException(e.getMessage(), e);
        }
    }

    @Override
    public long restart(long executionId, @Nullable Properties parameters) {
        ExecutionView execution = find(executionId);
        List<ExecutionView> all = executionsOf(execution.run());
        if (all.get(all.size() - 1).getExecutionId() != execution.getExecutionId()) {
            throw new JobExecutionNotMostRecentException(
                    "Execution %d has been restarted already".formatted(executionId));
        }
        if (execution.last().getStatus() == BatchStatus.COMPLETED) {
            throw new JobExecutionAlreadyCompleteException("Execution %d has completed".formatted(executionId));
        }
        try {
            runs().restartWith(execution.run(), builderOf(parameters).toJobParameters());
        } catch (RunRefusedException e) {
            throw new JobRestartException(e.getMessage(), e);
        }
        return executionsOf(execution.run()).get(all.size()).getExecutionId();
    }

    @Override
    public void stop(long executionId) {
        ExecutionView execution = find(executionId);
        if (!execution.last().isRunning()) {
            throw new JobExecutionNotRunningException("Execution %d has ended".formatted(executionId));
        }
        try {
            runs().stop(execution.run());
        } catch (RunRefusedException e) {
            throw new JobExecutionNotRunningException(e.getMessage(), e);
        }
    }

    @Override
    public void abandon(long executionId) {
        long run = find(executionId).run();
        if (runs().get(run).status().isRunning()) {
            throw new JobExecutionIsRunningException("Run %d has not ended".formatted(run));
        }
        try {
            runs().abandon(run, "The Jakarta JobOperator's abandon was called");
        } catch (RunRefusedException e) {
            throw new BatchRuntimeException(e.getMessage(), e);
        }
    }

    @Override
    public Set<String> getJobNames() {
        return manager.get().jobs().values().stream()
                .map(job -> job.xml().id())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    @Override
    public int getJobInstanceCount(String jobName) {
        return namesOf(jobName).stream().mapToInt(this::instanceCount).sum();
    }

    @Override
    public List<jakarta.batch.runtime.JobInstance> getJobInstances(String jobName, int start, int count) {
        int wanted = (int) Math.min(Integer.MAX_VALUE, (long) start + count);
        return namesOf(jobName).stream()
                .flatMap(name -> repository().getJobInstances(name, 0, wanted).stream())
                .sorted(Comparator.comparingLong(JobInstance::getId).reversed())
                .skip(start)
                .limit(count)
                .<jakarta.batch.runtime.JobInstance>map(instance -> new Instance(instance.getId(), jobName))
                .toList();
    }

    @Override
    public List<Long> getRunningExecutions(String jobName) {
        return namesOf(jobName).stream()
                .flatMap(name -> repository().findRunningJobExecutions(name).stream())
                .map(running -> getJobExecution(running.getId()).getExecutionId())
                .toList();
    }

    @Override
    public Properties getParameters(long executionId) {
        return getJobExecution(executionId).getJobParameters();
    }

    @Override
    public jakarta.batch.runtime.JobInstance getJobInstance(long executionId) {
        ExecutionView execution = find(executionId);
        return new Instance(execution.run(), execution.getJobName());
    }

    @Override
    public List<jakarta.batch.runtime.JobExecution> getJobExecutions(jakarta.batch.runtime.JobInstance instance) {
        return new ArrayList<>(executionsOf(instance.getInstanceId()));
    }

    @Override
    public jakarta.batch.runtime.JobExecution getJobExecution(long executionId) {
        return find(executionId);
    }

    private ExecutionView find(long executionId) {
        try {
            return Stream.ofNullable(repository().getJobExecution(executionId))
                    .flatMap(found -> executionsOf(found.getJobInstance().getId()).stream())
                    .filter(view -> view.parts().stream().anyMatch(part -> part.getId() == executionId))
                    .findFirst()
                    .orElseThrow();
        } catch (NoSuchElementException | EmptyResultDataAccessException | NoSuchJobInstanceException e) {
            throw new NoSuchJobExecutionException("No Jakarta Batch job has an execution " + executionId, e);
        }
    }

    @Override
    public List<jakarta.batch.runtime.StepExecution> getStepExecutions(long executionId) {
        return find(executionId).steps();
    }

    /** Returns the run's start and its restarts, in that order. */
    private List<ExecutionView> executionsOf(long run) {
        JobInstance instance = repository().getJobInstance(run);
        JobKit job = manager.get().jobs().values().stream()
                .filter(known -> instance != null && known.xml().name().equals(instance.getJobName()))
                .findFirst()
                .orElseThrow(() -> new NoSuchJobInstanceException("No Jakarta Batch job has an instance " + run));
        boolean stopping = runs().get(run).status() == BatchStatus.STOPPING;
        List<JobExecution> executions = repository().getJobExecutions(requireNonNull(instance));
        // They are read one by one. A failover in between would show one as FAILED, without the one that follows it.
        if (executions.stream().noneMatch(JobExecution::isRunning)
                && runs().get(run).status().isRunning()) {
            executions = repository().getJobExecutions(instance);
        }
        return executions.stream()
                .sorted(Comparator.comparingLong(JobExecution::getId))
                .collect(Collectors.groupingBy(RunningJob::restartsBefore, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(parts -> new ExecutionView(job, parts, stopping))
                .toList();
    }

    /** Returns the names of the Spring Batch jobs whose files have this id. */
    private List<String> namesOf(String id) {
        List<String> names = manager.get().jobs().values().stream()
                .map(JobKit::xml)
                .filter(xml -> xml.id().equals(id))
                .map(JobXml::name)
                .toList();
        if (names.isEmpty()) {
            throw new jakarta.batch.operations.NoSuchJobException("No job file has the id '%s'".formatted(id));
        }
        return names;
    }

    @SuppressWarnings("removal") // Spring Batch 6.0 lacks its successor.
    private int instanceCount(String name) {
        return repository().getJobInstances(name, 0, 1).isEmpty()
                ? 0
                : Math.toIntExact(Calls.get(() -> repository().getJobInstanceCount(name)));
    }

    private static JobParametersBuilder builderOf(@Nullable Properties given) {
        JobParametersBuilder parameters = new JobParametersBuilder();
        if (given != null) {
            given.stringPropertyNames().forEach(name -> parameters.addString(name, given.getProperty(name), false));
        }
        return parameters;
    }

    private Runs runs() {
        return manager.get().runs();
    }

    private JobRepository repository() {
        return manager.get().repository();
    }
}
