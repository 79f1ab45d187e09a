package dev.partita.internal.springbatch.repository;

import dev.partita.internal.springbatch.step.FencedExecution;
import dev.partita.internal.springbatch.step.FencedJobExecution;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.internal.springbatch.step.StepOwner;
import java.util.Set;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInstance;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.util.ClassUtils;

/**
 * Wraps the application's JobRepository bean. Calls about fenced executions go to their {@link StepOwner}, launches
 * on a manager become runs, and everything else reaches the repository untouched.
 */
public final class RepositoryWrapper implements BeanPostProcessor {

    /** Implemented by the wrapped bean. */
    public interface Wrapped {
        JobRepository original();
    }

    /**
     * The launcher of Spring Batch 6.0 creates a job instance in one call and its first execution in the next. It gets
     * this from the first, so that both are stored with their run, in one transaction.
     */
    private static final class UnsavedInstance extends JobInstance {

        UnsavedInstance(String job) {
            super(0, job);
        }
    }

    private static final Set<String> QUERIES = Set.of(
            "getJobExecutions",
            "findJobExecutions",
            "getLastJobExecution",
            "getLastStepExecution",
            "countStepExecutions",
            "getStepExecutionCount",
            "equals");
    private static final Set<String> LAUNCH_CALLS =
            Set.of("getJobInstance", "createJobInstance", "createJobExecution", "getLastJobExecution");

    private static final boolean LAUNCHES_IN_TWO_CALLS =
            !ClassUtils.hasMethod(JobRepository.class, "createJobExecution", String.class, JobParameters.class);

    /** The parameters for which this thread's last call has found no instance. A launch of Spring Batch 6.0 begins so. */
    private static final ThreadLocal<@Nullable JobParameters> NOT_FOUND = new ThreadLocal<>();

    private final ObjectProvider<Launches> launches;

    public RepositoryWrapper(ObjectProvider<Launches> launches) {
        this.launches = launches;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (!(bean instanceof JobRepository original) || bean instanceof Wrapped) {
            return bean;
        }
        ProxyFactory proxy = new ProxyFactory(JobRepository.class, Wrapped.class);
        proxy.setTarget(original);
        proxy.addAdvice((MethodInterceptor)
                call -> call.getMethod().getDeclaringClass() == Wrapped.class ? original : route(call));
        return proxy.getProxy(Wrapped.class.getClassLoader());
    }

    private @Nullable Object route(MethodInvocation call) throws Throwable {
        for (Object argument : call.getArguments()) {
            if (argument instanceof FencedExecution fenced && !fenced.owner().hasEnded()) {
                return QUERIES.contains(call.getMethod().getName()) ? call.proceed() : toOwner(fenced.owner(), call);
            }
        }
        Launches manager = LAUNCH_CALLS.contains(call.getMethod().getName()) ? launches.getIfAvailable() : null;
        return manager == null ? call.proceed() : toManager(manager, call);
    }

    /** A known write goes to the owner. Anything else is refused, since it might write around the fence. */
    private static @Nullable Object toOwner(StepOwner owner, MethodInvocation call) {
        String method = call.getMethod().getName();
        Object[] arguments = call.getArguments();
        if (method.equals("createStepExecution")) {
            return createStepExecution(arguments, owner);
        }
        Object only = arguments.length == 1 ? arguments[0] : null;
        if (method.equals("update") && only instanceof FencedJobExecution job) {
            if (!job.isInListeners() || job.getEndTime() == null) {
                owner.update(job);
            }
        } else if (method.equals("update") && only instanceof FencedStepExecution step) {
            if (!step.isStoredOnlyByCheckpoints()) {
                owner.update(step);
            }
        } else if (method.equals("updateExecutionContext") && only instanceof FencedJobExecution job) {
            owner.updateContext(job);
        } else if (method.equals("updateExecutionContext") && only instanceof FencedStepExecution step) {
            if (!step.isStoredOnlyByCheckpoints()) {
                owner.updateContext(step);
            }
        } else {
            throw new IllegalStateException(
                    "JobRepository.%s is refused for an execution that Partita is running, because Partita could not keep a replaced node from doing it"
                            .formatted(method));
        }
        return null;
    }

    /** A step's own splitter may do this. A job that runs its steps by itself would do so outside the fence. */
    private static StepExecution createStepExecution(Object[] arguments, StepOwner owner) {
        String step = (String) arguments[0];
        if (FencedStepExecution.current() == null) {
            throw new IllegalStateException(
                    "Step '%s' is refused, because its job runs it by itself, so Partita cannot fence it. Build the job with a JobBuilder, or extend AbstractJob and call handleStep."
                            .formatted(step));
        }
        return owner.journal()
                .createStepExecution(
                        step, arguments.length > 2 ? (ExecutionContext) arguments[2] : new ExecutionContext());
    }

    private static @Nullable Object toManager(Launches manager, MethodInvocation call) throws Throwable {
        Object[] arguments = call.getArguments();
        String method = call.getMethod().getName();
        JobParameters notFound = NOT_FOUND.get();
        NOT_FOUND.remove();
        String job = arguments[0] instanceof JobInstance instance
                ? instance.getJobName()
                : arguments[0] instanceof String name ? name : null;
        if (job == null) {
            return call.proceed();
        }
        if (method.equals("getJobInstance")) {
            JobParameters parameters = (JobParameters) arguments[1];
            Object found = manager.isLaunching() && manager.covers(job)
                    ? manager.instanceFor(job, parameters)
                    : call.proceed();
            NOT_FOUND.set(found == null && LAUNCHES_IN_TWO_CALLS ? parameters : null);
            return found;
        }
        if (!manager.covers(job)) {
            return call.proceed();
        }
        if (method.equals("createJobInstance")) {
            return arguments[1].equals(notFound) ? new UnsavedInstance(job) : call.proceed();
        }
        if (method.equals("createJobExecution")) {
            JobParameters parameters = (JobParameters) arguments[1];
            return arguments[0] instanceof JobInstance instance && !(instance instanceof UnsavedInstance)
                    ? manager.restart(instance, parameters, (ExecutionContext) arguments[2])
                    : manager.start(job, parameters);
        }
        JobExecution last =
                arguments[0] instanceof JobInstance instance ? manager.lastExecutionForLaunch(instance) : null;
        return last != null ? last : call.proceed();
    }
}
