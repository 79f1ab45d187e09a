package dev.partita.internal.springbatch.repository;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.model.ContextCodec;
import dev.partita.internal.model.Run;
import dev.partita.internal.model.UnreadableJobException;
import dev.partita.internal.objects.PrivateMember;
import dev.partita.internal.springbatch.JobStructure;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInstance;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.dao.ExecutionContextDao;
import org.springframework.batch.core.repository.dao.JobExecutionDao;
import org.springframework.batch.core.repository.dao.jdbc.JdbcStepExecutionDao;
import org.springframework.batch.core.repository.support.SimpleJobRepository;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.jdbc.support.incrementer.AbstractDataFieldMaxValueIncrementer;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.interceptor.TransactionInterceptor;

/**
 * The application's JobRepository, taken apart, so that Partita stores things exactly as it does.
 *
 * @param plain the repository without its transaction advice: its calls join the caller's transaction
 * @param stepSequence the sequence that numbers step executions
 */
public record BatchRepository(
        JobRepository plain,
        JobExecutionDao jobExecutions,
        ExecutionContextDao executionContexts,
        DataSource dataSource,
        PlatformTransactionManager transactionManager,
        String tablePrefix,
        String stepSequence,
        ContextCodec contexts) {

    public static BatchRepository of(JobRepository bean) {
        if (!(bean instanceof RepositoryWrapper.Wrapped wrapped)) {
            throw new IllegalStateException("The JobRepository was created before Partita could wrap it."
                    + " Look for a BeanPostProcessor or BeanFactoryPostProcessor that depends on it.");
        }
        Object target = JobStructure.withoutProxies(wrapped.original());
        if (!(target instanceof SimpleJobRepository plain)
                || !(PrivateMember.STEP_EXECUTION_DAO.getOrNull(plain) instanceof JdbcStepExecutionDao steps)) {
            throw new IllegalStateException(("Partita needs a JDBC JobRepository on PostgreSQL, but found a %s."
                            + " Configure a DataSource, or use @EnableJdbcJobRepository.")
                    .formatted(target.getClass().getSimpleName()));
        }
        AbstractDataFieldMaxValueIncrementer sequence = PrivateMember.STEP_SEQUENCE.get(steps);
        ExecutionContextDao contexts = PrivateMember.CONTEXT_DAO.get(plain);
        return new BatchRepository(
                plain,
                PrivateMember.JOB_EXECUTION_DAO.get(plain),
                contexts,
                requireOneDatabase(requireNonNull(sequence.getDataSource())),
                transactionManagerOf(wrapped.original()),
                PrivateMember.TABLE_PREFIX.get(steps),
                requireNonNull(sequence.getIncrementerName()),
                new ContextCodec(
                        PrivateMember.CONTEXT_SERIALIZER.get(contexts),
                        PrivateMember.CONTEXT_CHARSET.get(contexts),
                        PrivateMember.CONTEXT_SHORT_LENGTH.get(contexts)));
    }

    /** Loads a job execution and its context, but none of its step executions, of which there may be millions. */
    public JobExecution jobExecution(long id) {
        JobExecution execution = withoutContext(id);
        execution.setExecutionContext(reading(id, () -> executionContexts.getExecutionContext(execution)));
        return execution;
    }

    public JobExecution withoutContext(long jobExecution) {
        return reading(jobExecution, () -> Optional.ofNullable(jobExecutions.getJobExecution(jobExecution)))
                // The DAO reads the instance with a query of its own, and a purge may come between.
                .filter(execution -> execution.getJobInstance() != null)
                .orElseThrow(() -> new NoSuchElementException("No job execution " + jobExecution));
    }

    /** Returns one without parameters or context, with which a run can be failed whose own execution cannot be read. */
    public static JobExecution standInFor(Run run) {
        JobExecution empty =
                new JobExecution(run.jobExecutionId(), new JobInstance(run.id(), run.job()), new JobParameters());
        empty.setVersion(0);
        return empty;
    }

    private static <T> T reading(long jobExecution, Supplier<T> query) {
        try {
            return query.get();
        } catch (DataAccessException e) {
            throw e;
        } catch (RuntimeException | LinkageError e) {
            throw new UnreadableJobException(jobExecution, e);
        }
    }

    /** Joins the caller's transaction. Spring Batch 6.0 has no single call for this. */
    public StepExecution createStepExecution(String name, JobExecution job, ExecutionContext context) {
        StepExecution created = plain.createStepExecution(name, job);
        if (!context.isEmpty()) {
            created.setExecutionContext(new ExecutionContext(context));
            plain.updateExecutionContext(created);
        }
        return created;
    }

    private static DataSource requireOneDatabase(DataSource dataSource) {
        DataSource target = dataSource;
        while (target instanceof DelegatingDataSource wrapper) {
            target = wrapper.getTargetDataSource();
        }
        if (target instanceof AbstractRoutingDataSource) {
            throw new IllegalStateException(
                    "The JobRepository's DataSource routes to several databases, but Partita's ledger must be in one. Give the JobRepository a DataSource of its own, or run one installation for each database.");
        }
        return dataSource;
    }

    private static PlatformTransactionManager transactionManagerOf(Object repository) {
        for (Object layer = repository;
                layer instanceof Advised proxy;
                layer = AopProxyUtils.getSingletonTarget(proxy)) {
            for (Advisor advisor : proxy.getAdvisors()) {
                if (advisor.getAdvice() instanceof TransactionInterceptor interceptor
                        && interceptor.getTransactionManager() instanceof PlatformTransactionManager manager) {
                    return manager;
                }
            }
        }
        throw new IllegalStateException(
                "The JobRepository has no transaction manager. Create it with JdbcJobRepositoryFactoryBean.");
    }
}
