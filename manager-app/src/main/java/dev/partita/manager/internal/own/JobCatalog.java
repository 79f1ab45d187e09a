package dev.partita.manager.internal.own;

import dev.partita.internal.fence.Internals;
import dev.partita.internal.step.PartitionedStep;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.batch.core.configuration.JobRegistry;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.step.ListableStepLocator;
import org.springframework.batch.core.step.StepLocator;
import org.springframework.batch.core.step.tasklet.TaskletStep;
import org.springframework.beans.factory.BeanCreationException;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.util.function.SingletonSupplier;

/** The application's jobs. */
public final class JobCatalog {

    private final Supplier<Map<String, Job>> beans;
    private final ObjectProvider<JobRegistry> registry;
    private final Map<String, Job> ofRunners = new ConcurrentHashMap<>();

    JobCatalog(ObjectProvider<Job> jobs, ObjectProvider<JobRegistry> registry) {
        // Lazily, because jobs depend on the repository, which depends on this.
        this.beans = SingletonSupplier.of(() -> jobs.stream()
                .collect(Collectors.toMap(Job::getName, job -> job, (first, second) -> first, TreeMap::new)));
        this.registry = registry;
    }

    public Collection<Job> all() {
        return beans.get().values();
    }

    /** A runner may build its job itself. Its run can be adopted only if the job is known. */
    public void addOfRunner(Job job) {
        ofRunners.put(job.getName(), job);
    }

    public Optional<Job> find(String name) {
        return Optional.ofNullable(beans.get().getOrDefault(name, ofRunners.get(name)))
                .or(() -> Optional.ofNullable(registry.getIfAvailable()).map(jobs -> jobs.getJob(name)));
    }

    /** Tells whether the job has a partitioned step, or may have: a scoped step cannot be seen before it runs. */
    public boolean mayBePartitioned(String name) {
        if (!(find(name).orElse(null) instanceof ListableStepLocator steps)) {
            return true;
        }
        try {
            return steps.getStepNames().stream()
                    .map(steps::getStep)
                    .anyMatch(step -> step != null && Internals.target(step) instanceof PartitionedStep);
        } catch (BeanCreationException scoped) {
            return true;
        }
    }

    /** Returns the worker steps of those of the job's partitioned steps that can be seen. */
    public List<String> workerStepsOf(String name) {
        if (!(find(name).orElse(null) instanceof ListableStepLocator steps)) {
            return List.of();
        }
        return steps.getStepNames().stream()
                .map(step -> step(name, step).orElse(null))
                .flatMap(step -> step instanceof PartitionedStep found ? Stream.of(found.workerStep()) : Stream.empty())
                .toList();
    }

    Optional<TaskletStep> taskletStep(String job, String step) {
        return step(job, step).map(found -> found instanceof TaskletStep tasklet ? tasklet : null);
    }

    private Optional<Object> step(String job, String step) {
        try {
            return find(job)
                    .map(found -> found instanceof StepLocator steps ? steps.getStep(step) : null)
                    .map(Internals::target);
        } catch (BeanCreationException scoped) {
            return Optional.empty();
        }
    }
}
