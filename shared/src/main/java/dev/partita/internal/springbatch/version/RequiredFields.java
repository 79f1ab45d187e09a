package dev.partita.internal.springbatch.version;

import java.util.ArrayList;
import java.util.List;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Every private field of Spring Batch that Partita reads or replaces. A patch release may rename any of them. */
final class RequiredFields {

    /** Each line has a class under {@code org.springframework.batch}, and then fields of it or of its superclasses. */
    static final String TABLE = """
            core.job.AbstractJob listener
            core.job.SimpleJob steps
            core.job.flow.FlowJob flow
            core.job.flow.FlowStep flow
            core.job.flow.support.state.DecisionState decider
            core.job.flow.support.state.SplitState parentSplit taskExecutor
            core.launch.support.TaskExecutorJobOperator taskExecutor
            core.listener.CompositeStepExecutionListener list
            core.listener.OrderedComposite list
            core.partition.PartitionStep partitionHandler stepExecutionAggregator stepExecutionSplitter
            core.repository.dao.jdbc.JdbcExecutionContextDao charset serializer shortContextLength
            core.repository.dao.jdbc.JdbcJobInstanceDao jobKeyGenerator
            core.repository.dao.jdbc.JdbcStepExecutionDao stepExecutionIncrementer tablePrefix
            core.repository.support.SimpleJobRepository ecDao jobExecutionDao jobInstanceDao stepExecutionDao
            core.step.AbstractStep jobRepository observationRegistry stepExecutionListener
            core.step.item.ChunkMonitor stream
            core.step.item.ChunkOrientedStep chunkTracker compositeItemStream compositeSkipListener faultTolerant
            core.step.item.ChunkOrientedStep interruptionPolicy itemReader nonReaderItemStream taskExecutor
            core.step.item.ChunkOrientedStep transactionAttribute transactionManager transactionTemplate
            core.step.item.ChunkOrientedStep$ChunkTracker moreItems pendingScanItems scanMode
            core.step.item.ChunkOrientedStep$ScanItem input
            core.step.item.ChunkOrientedTasklet chunkProcessor chunkProvider
            core.step.item.FaultTolerantChunkProvider itemReader
            core.step.job.JobStep job
            core.step.tasklet.TaskletStep stepOperations stream transactionAttribute transactionManager
            infrastructure.item.Chunk errors
            infrastructure.item.file.MultiResourceItemWriter resource
            infrastructure.item.support.AbstractFileItemWriter footerCallback resource saveState shouldDeleteIfEmpty
            infrastructure.item.support.AbstractFileItemWriter state transactional
            infrastructure.item.support.CompositeItemStream streams
            infrastructure.item.support.CompositeItemWriter delegates
            infrastructure.item.xml.StaxEventItemWriter resource saveState shouldDeleteIfEmpty transactional
            infrastructure.repeat.support.TaskExecutorRepeatTemplate taskExecutor
            """;

    private RequiredFields() {}

    /** Returns those that the application's Spring Batch does not have. */
    static List<String> missing() {
        List<String> missing = new ArrayList<>();
        for (String line : TABLE.lines().toList()) {
            List<String> words = List.of(line.split(" "));
            String owner = "org.springframework.batch." + words.get(0);
            words.stream()
                    .skip(1)
                    .filter(field -> !exists(owner, field))
                    .forEach(field -> missing.add(ClassUtils.getShortName(owner) + "." + field));
        }
        return missing;
    }

    private static boolean exists(String owner, String field) {
        try {
            return ReflectionUtils.findField(ClassUtils.forName(owner, RequiredFields.class.getClassLoader()), field)
                    != null;
        } catch (ClassNotFoundException e) {
            return false;
        } catch (IllegalStateException e) {
            // The class needs a library that the application has left out, such as Spring Retry, so no step can use it.
            return true;
        }
    }
}
