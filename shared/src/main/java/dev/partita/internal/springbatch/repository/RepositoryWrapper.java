package dev.partita.internal.springbatch.repository;

import dev.partita.internal.springbatch.step.FencedExecution;
import dev.partita.internal.springbatch.step.StepOwner;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInstance;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.launch.support.TaskExecutorJobLauncher;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;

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

    private static final Set<String> LAUNCH_CALLS = Set.of(
            "getJobInstance", "createJobInstance", "createJobExecution", "getLastJobExecution", "getJobExecutions");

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
                return FencedCalls.route(call, fenced.owner());
            }
        }
        Launches manager = LAUNCH_CALLS.contains(call.getMethod().getName()) ? launches.getIfAvailable() : null;
        return manager == null ? call.proceed() : toManager(manager, call);
    }

    @SuppressWarnings("removal") // TaskExecutorJobLauncher, which every JobOperator of 6.x extends
    private static @Nullable Object toManager(Launches manager, MethodInvocation call) throws Throwable {
        Object[] arguments = call.getArguments();
        String method = call.getMethod().getName();
        if (method.equals("getJobInstance")) {
            return arguments[0] instanceof String name && manager.isLaunching() && manager.covers(name)
                    ? manager.instanceFor(name, (JobParameters) arguments[1])
                    : call.proceed();
        }
        String job = arguments[0] instanceof JobInstance instance ? instance.getJobName() : (String) arguments[0];
        if (!manager.covers(job)) {
            return call.proceed();
        }
        if (method.equals("createJobInstance")) {
            return callerOf(method) == TaskExecutorJobLauncher.class ? new UnsavedInstance(job) : call.proceed();
        }
        if (method.equals("createJobExecution")) {
            JobParameters parameters = (JobParameters) arguments[1];
            return arguments[0] instanceof JobInstance instance && !(instance instanceof UnsavedInstance)
                    ? manager.restart(instance, parameters, (ExecutionContext) arguments[2])
                    : manager.start(job, parameters);
        }
        JobExecution last =
                arguments[0] instanceof JobInstance instance ? manager.lastExecutionForLaunch(instance) : null;
        if (last != null && method.equals("getJobExecutions")) {
            // The launcher refuses an instance that has ever completed, but a redo that has failed must be restartable.
            return callerOf(method) == TaskExecutorJobLauncher.class ? List.of(last) : call.proceed();
        }
        return last != null ? last : call.proceed();
    }

    /** Returns the class that called the outermost of the proxies' methods of this name. */
    private static Class<?> callerOf(String method) {
        List<StackWalker.StackFrame> frames = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(Stream::toList);
        for (int i = frames.size() - 2; i >= 0; i--) {
            if (frames.get(i).getMethodName().equals(method)) {
                return frames.get(i + 1).getDeclaringClass();
            }
        }
        return Object.class;
    }
}
