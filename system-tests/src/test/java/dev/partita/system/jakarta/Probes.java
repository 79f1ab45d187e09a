package dev.partita.system.jakarta;

import static org.awaitility.Awaitility.await;

import jakarta.batch.api.BatchProperty;
import jakarta.batch.api.Batchlet;
import jakarta.batch.api.listener.JobListener;
import jakarta.batch.api.listener.StepListener;
import jakarta.batch.api.partition.PartitionAnalyzer;
import jakarta.batch.api.partition.PartitionCollector;
import jakarta.batch.api.partition.PartitionMapper;
import jakarta.batch.api.partition.PartitionPlan;
import jakarta.batch.api.partition.PartitionPlanImpl;
import jakarta.batch.api.partition.PartitionReducer;
import jakarta.batch.runtime.BatchStatus;
import jakarta.batch.runtime.context.JobContext;
import jakarta.batch.runtime.context.StepContext;
import jakarta.inject.Inject;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Artifacts that note each call under their run's tag, and fail or wait where a test says so. */
final class Probes {

    static final class Script {
        final List<String> events = new CopyOnWriteArrayList<>();
        final Set<String> failOnce = ConcurrentHashMap.newKeySet();
        final Set<String> hold = ConcurrentHashMap.newKeySet();

        List<String> events(String prefix) {
            return events.stream()
                    .filter(event -> event.startsWith(prefix))
                    .map(event -> event.substring(prefix.length()))
                    .toList();
        }
    }

    private static final Map<String, Script> scripts = new ConcurrentHashMap<>();

    private Probes() {}

    static Script script(String tag) {
        return scripts.computeIfAbsent(tag, absent -> new Script());
    }

    private static Script script(JobContext job) {
        return script(job.getProperties().getProperty("tag"));
    }

    static void note(JobContext job, String event) {
        script(job).events.add(event);
        if (script(job).failOnce.remove(event)) {
            throw new IllegalStateException(event + " broke");
        }
    }

    static class Mapper implements PartitionMapper {
        @Inject
        JobContext job;

        @Inject
        @BatchProperty
        int count;

        @Inject
        @BatchProperty
        int threads;

        @Inject
        @BatchProperty
        boolean override;

        @Inject
        @BatchProperty
        String mistake;

        @Override
        public PartitionPlan mapPartitions() {
            note(job, "manager map");
            Properties[] properties = numbered("short".equals(mistake) ? count - 1 : count);
            if ("put".equals(mistake)) {
                properties[1].put("size", 7L);
            }
            PartitionPlan plan = new PartitionPlanImpl();
            plan.setPartitions(count);
            plan.setThreads(threads);
            plan.setPartitionsOverride(override);
            plan.setPartitionProperties(count == 0 ? null : properties);
            return plan;
        }
    }

    static Properties[] numbered(int count) {
        Properties[] properties = new Properties[count];
        for (int i = 0; i < count; i++) {
            properties[i] = new Properties();
            properties[i].setProperty("number", Integer.toString(i));
        }
        return properties;
    }

    static class ProbeBatchlet implements Batchlet {
        @Inject
        JobContext job;

        @Inject
        StepContext step;

        @Inject
        @BatchProperty
        String number;

        @Inject
        @BatchProperty
        String exit;

        private volatile boolean stopped;

        @Override
        public String process() {
            step.setTransientUserData(number);
            script(job)
                    .events
                    .add("context %s %d %d %s %d"
                            .formatted(
                                    job.getJobName(),
                                    job.getInstanceId(),
                                    job.getExecutionId(),
                                    step.getStepName(),
                                    step.getStepExecutionId()));
            note(job, "process " + number);
            await().until(() -> stopped || !script(job).hold.contains(number));
            return exit;
        }

        @Override
        public void stop() {
            note(job, "stop " + number);
            stopped = true;
        }
    }

    static class Collector implements PartitionCollector {
        @Inject
        StepContext step;

        @Override
        public Serializable collectPartitionData() {
            return (String) step.getTransientUserData();
        }
    }

    static class Manager implements JobListener, StepListener, PartitionAnalyzer, PartitionReducer {
        @Inject
        JobContext job;

        @Inject
        StepContext step;

        @Override
        public void beforeJob() {
            note(job, "manager beforeJob");
        }

        @Override
        public void beforeStep() {
            note(job, "manager beforeStep");
            note(
                    job,
                    "top %s %d %d %s %d"
                            .formatted(
                                    job.getJobName(),
                                    job.getInstanceId(),
                                    job.getExecutionId(),
                                    step.getStepName(),
                                    step.getStepExecutionId()));
        }

        @Override
        public void beginPartitionedStep() {
            note(job, "manager begin");
        }

        @Override
        public void analyzeCollectorData(Serializable data) {
            String all = Objects.toString(step.getPersistentUserData(), "") + data;
            step.setPersistentUserData(all);
            step.setExitStatus(all);
            note(job, "manager data " + data);
        }

        @Override
        public void analyzeStatus(BatchStatus status, String exitStatus) {
            note(job, "manager status " + status + " " + exitStatus);
        }

        @Override
        public void beforePartitionedStepCompletion() {
            note(job, "manager beforeCompletion");
        }

        @Override
        public void rollbackPartitionedStep() {
            note(job, "manager rollback");
        }

        @Override
        public void afterPartitionedStepCompletion(PartitionStatus status) {
            note(job, "manager after " + status);
        }

        @Override
        public void afterStep() {
            note(job, "manager afterStep");
        }

        @Override
        public void afterJob() {
            note(job, "manager afterJob");
        }
    }
}
