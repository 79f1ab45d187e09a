package dev.partita.internal.springbatch.contract;

import dev.partita.internal.springbatch.repository.Launches;
import dev.partita.internal.springbatch.repository.RepositoryWrapper;
import java.util.function.Consumer;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.support.ResourcelessJobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.beans.factory.support.StaticListableBeanFactory;

/** JobRepositories without a database. */
final class Repositories {

    private Repositories() {}

    /** Tells the observer of each call before it is made. */
    static JobRepository observed(Consumer<MethodInvocation> observer) {
        ProxyFactory proxy = new ProxyFactory(JobRepository.class, (MethodInterceptor) call -> {
            observer.accept(call);
            return call.proceed();
        });
        proxy.setTarget(new ResourcelessJobRepository());
        return (JobRepository) proxy.getProxy();
    }

    /** Wraps a repository as Partita wraps the application's bean. A manager has launches, and a worker has none. */
    static JobRepository wrapped(JobRepository repository, Launches... launches) {
        StaticListableBeanFactory beans = new StaticListableBeanFactory();
        for (Launches manager : launches) {
            beans.addBean("launches", manager);
        }
        return (JobRepository) new RepositoryWrapper(beans.getBeanProvider(Launches.class))
                .postProcessAfterInitialization(repository, "jobRepository");
    }

    static JobExecution newJobExecution(JobRepository repository) {
        JobParameters none = new JobParameters();
        return repository.createJobExecution(repository.createJobInstance("job", none), none, new ExecutionContext());
    }

    /** Executes a step as Spring Batch does without Partita. */
    static StepExecution execute(Step step, JobRepository repository) throws JobInterruptedException {
        StepExecution execution = repository.createStepExecution(step.getName(), newJobExecution(repository));
        step.execute(execution);
        return execution;
    }
}
