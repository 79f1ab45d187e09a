package dev.partita.manager.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.springbatch.JobStructure;
import dev.partita.internal.springbatch.flow.FlowInstrumenter;
import dev.partita.internal.springbatch.repository.Launches;
import dev.partita.internal.springbatch.step.FencedExecution;
import dev.partita.internal.springbatch.step.StepTransactions;
import dev.partita.manager.internal.launch.Refusal;
import dev.partita.manager.internal.launch.Restarts;
import dev.partita.manager.internal.launch.RunControl;
import dev.partita.manager.internal.launch.StockInstances;
import dev.partita.manager.internal.run.JobCatalog;
import dev.partita.manager.internal.run.JobRules;
import dev.partita.manager.internal.run.OwnedRuns;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.AopUtils;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobExecutionException;
import org.springframework.batch.core.job.UnexpectedJobExecutionException;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.launch.JobExecutionAlreadyRunningException;
import org.springframework.batch.core.launch.JobOperator;
import org.springframework.batch.core.launch.JobRestartException;
import org.springframework.batch.core.launch.support.TaskExecutorJobOperator;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.task.TaskExecutor;

/**
 * Wraps the application's JobOperator bean.
 *
 * <p>Spring Batch's own {@code stop} would store STOPPED while partitions still write, and its {@code recover} would
 * fail partitions that are running, so for a run Partita handles both. A launch returns the outcome of the whole run,
 * which after an adoption is in a later job execution than the one that the launch created.
 */
public final class OperatorWrapper implements BeanPostProcessor {

    private final BeanFactory beans;

    OperatorWrapper(BeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (!(bean instanceof JobOperator)) {
            return bean;
        }
        Executor executor = takeOverExecutorOf(bean);
        ProxyFactory proxy = new ProxyFactory(bean);
        proxy.setProxyTargetClass(
                !AopUtils.isAopProxy(bean) && !Modifier.isFinal(bean.getClass().getModifiers()));
        proxy.addAdvice((MethodInterceptor) call -> StepTransactions.outside(() -> route(call, executor)));
        return proxy.getProxy();
    }

    private Executor takeOverExecutorOf(Object bean) {
        if (!(JobStructure.withoutProxies(bean) instanceof TaskExecutorJobOperator operator)) {
            return Runnable::run;
        }
        TaskExecutor original = JobStructure.executorOf(operator);
        operator.setTaskExecutor(new RunExecutor(
                original, beans.getBeanProvider(OwnedRuns.class), beans.getBeanProvider(RunWaiter.class)));
        return original;
    }

    private @Nullable Object route(MethodInvocation call, Executor executor) throws Throwable {
        return switch (call.getMethod().getName()) {
            case "start", "run", "restart", "startNextInstance" -> {
                if (call.getArguments()[0] instanceof Job job
                        && beans.getBean(Launches.class).covers(job.getName())) {
                    // The job may not be a bean, in which case nothing has instrumented it yet.
                    beans.getBean(FlowInstrumenter.class).instrument(job);
                    if (beans.getBean(JobRules.class).anyFor(job.getName())) {
                        beans.getBean(JobCatalog.class).addLaunched(job);
                    }
                }
                ChildRuns.Parent parent = ChildRuns.Parent.ofThisThread();
                if (parent != null
                        && call.getMethod().getName().equals("start")
                        && call.getArguments()[0] instanceof Job job) {
                    yield beans.getBean(ChildRuns.class).run(parent, job, executor, earlier -> {
                        earlier.ifPresent(parameters -> call.getArguments()[1] = parameters);
                        return (JobExecution) requireNonNull(launch(call, parent, null, null));
                    });
                }
                yield call.getArguments()[0] instanceof Job job
                        ? launchOrAttach(call, job, executor)
                        : launch(call, null, null, null);
            }
            case "stop" ->
                activeRun(call)
                                .map(beans.getBean(RunControl.class)::requestStop)
                                .orElse(false)
                        ? true
                        : call.proceed();
            case "recover" -> {
                refuseIfActive(call);
                Optional<JobExecution> recovered =
                        beans.getBean(StockInstances.class).recoverInstanceOf(executionId(call));
                yield recovered.isPresent() ? recovered.get() : call.proceed();
            }
            case "abandon" -> {
                refuseIfActive(call);
                Optional<JobExecution> abandoned = beans.getBean(Restarts.class).abandonRunOf(executionId(call));
                yield abandoned.isPresent() ? abandoned.get() : call.proceed();
            }
            default -> {
                if (Stream.of(call.getArguments())
                                .anyMatch(argument -> argument instanceof FencedExecution fenced
                                        && !fenced.owner().hasEnded())
                        && JobOperator.class.equals(call.getMethod().getDeclaringClass())) {
                    throw new IllegalStateException(
                            "JobOperator.%s is refused for a run that is going, because Partita does not know what it would store"
                                    .formatted(call.getMethod().getName()));
                }
                yield call.proceed();
            }
        };
    }

    private @Nullable Object launchOrAttach(MethodInvocation call, Job job, Executor executor) throws Throwable {
        RunAttacher attacher = beans.getBean(RunAttacher.class);
        Object[] arguments = call.getArguments();
        JobParameters given = arguments.length == 1 ? null : (JobParameters) arguments[1];
        try (RunAttacher.Launch launch = attacher.begin(job, given, isIncremented(call))) {
            Optional<JobExecution> attached = launch.attachBeforehand(executor);
            if (attached.isPresent()) {
                return attached.get();
            }
            try {
                return launch(call, null, launch.executionToRestart(), launch.firing());
            } catch (JobExecutionException | UnexpectedJobExecutionException | Refusal refused) {
                return launch.attach(executor).orElseThrow(() -> refused);
            }
        }
    }

    /** Spring Batch then ignores the caller's parameters. */
    private static boolean isIncremented(MethodInvocation call) {
        String method = call.getMethod().getName();
        return method.equals("startNextInstance")
                || (method.equals("start")
                        && call.getArguments()[0] instanceof Job job
                        && job.getJobParametersIncrementer() != null);
    }

    private static @Nullable Object launch(
            MethodInvocation call, ChildRuns.@Nullable Parent parent, @Nullable Long toRestart, @Nullable String firing)
            throws Throwable {
        Long restarted = call.getMethod().getName().equals("restart") ? Long.valueOf(executionId(call)) : toRestart;
        try (OperatorCall launch =
                OperatorCall.begin(new OperatorCall.Request(parent, restarted, isIncremented(call), firing))) {
            Object created = call.proceed();
            return launch.outcome()
                    .<Object>map(last -> created instanceof Long ? last.getId() : last)
                    .orElse(created);
        } catch (Refusal refusal) {
            throw refusal.kind() == Refusal.Kind.CONFLICT ? asDeclaredBy(call, refusal) : refusal;
        }
    }

    private static Exception asDeclaredBy(MethodInvocation call, Refusal conflict) {
        List<Class<?>> declared = List.of(call.getMethod().getExceptionTypes());
        String reason = String.valueOf(conflict.getMessage());
        if (declared.contains(JobExecutionAlreadyRunningException.class)) {
            return new JobExecutionAlreadyRunningException(reason);
        }
        return declared.contains(JobRestartException.class) ? new JobRestartException(reason) : conflict;
    }

    private void refuseIfActive(MethodInvocation call) {
        if (activeRun(call).isPresent()) {
            throw new IllegalStateException(
                    "This run is still going: a manager adopts it by itself. To end it, stop it.");
        }
    }

    private Optional<Long> activeRun(MethodInvocation call) {
        return beans.getBean(RunControl.class).activeRunOf(executionId(call));
    }

    private static long executionId(MethodInvocation call) {
        Object argument = call.getArguments()[0];
        return argument instanceof JobExecution execution ? execution.getId() : (Long) argument;
    }
}
