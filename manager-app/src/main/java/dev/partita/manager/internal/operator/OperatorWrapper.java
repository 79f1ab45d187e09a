package dev.partita.manager.internal.operator;

import static dev.partita.manager.internal.operator.OperatorCall.executionIdIn;

import dev.partita.internal.ledger.run.RunTable;
import dev.partita.internal.model.Run;
import dev.partita.internal.springbatch.JobStructure;
import dev.partita.internal.springbatch.flow.FlowInstrumenter;
import dev.partita.internal.springbatch.repository.BatchRepository;
import dev.partita.internal.springbatch.repository.Launches;
import dev.partita.internal.springbatch.step.FencedExecution;
import dev.partita.internal.springbatch.step.StepTransactions;
import dev.partita.manager.internal.control.RunService;
import dev.partita.manager.internal.launch.Launcher;
import dev.partita.manager.internal.run.JobCatalog;
import dev.partita.manager.internal.run.JobRules;
import java.lang.reflect.Modifier;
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
import org.springframework.batch.core.job.JobInstance;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.launch.JobOperator;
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
        operator.setTaskExecutor(job -> OperatorCall.execute(job, original, beans));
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
                yield launch(call, executor);
            }
            case "stop" ->
                activeRun(call).map(run -> service().stopIfGoing(run.id())).orElse(false) ? true : call.proceed();
            case "recover" -> {
                refuseIfActive(call);
                yield recoverStock(call) ? execution(executionIdIn(call)) : call.proceed();
            }
            case "abandon" -> {
                refuseIfActive(call);
                Run halted = runOf(call).filter(Run::isHalted).orElse(null);
                if (halted == null) {
                    yield call.proceed();
                }
                service().abandon(halted.id(), "JobOperator.abandon was called");
                yield execution(halted.jobExecutionId());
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

    private @Nullable Object launch(MethodInvocation invocation, Executor executor) throws Throwable {
        ChildRuns.Parent parent =
                invocation.getMethod().getName().equals("start") ? ChildRuns.Parent.ofThisThread() : null;
        OperatorCall call = new OperatorCall(invocation, parent != null || meansRun(invocation));
        if (!(invocation.getArguments()[0] instanceof Job job)) {
            return call.proceed(run -> {});
        }
        return parent == null
                ? beans.getBean(RunAttacher.class).launchOrAttach(call, job, executor)
                : beans.getBean(ChildRuns.class).launchOrAttach(call, parent, job, executor);
    }

    /** A job without partitions has runs too, as a child or from the API. Spring Batch alone must not restart one. */
    private boolean meansRun(MethodInvocation call) {
        Object[] arguments = call.getArguments();
        Optional<JobInstance> instance =
                call.getMethod().getName().equals("restart") ? instanceOf(call) : Optional.empty();
        if (arguments.length > 1 && arguments[0] instanceof Job job && arguments[1] instanceof JobParameters given) {
            instance = Optional.ofNullable(
                    beans.getBean(BatchRepository.class).plain().getJobInstance(job.getName(), given));
        }
        return instance.flatMap(this::runOf).isPresent();
    }

    /** Returns false if Spring Batch's own {@code recover} should deal with the call. */
    private boolean recoverStock(MethodInvocation call) {
        return instanceOf(call)
                .filter(instance -> beans.getBean(JobCatalog.class).mayBePartitioned(instance.getJobName()))
                .filter(instance -> runOf(instance).isEmpty())
                .flatMap(instance -> beans.getBean(Launcher.class).lastExecutionOf(instance.getId()))
                .map(service()::recoverStock)
                .orElse(false);
    }

    private void refuseIfActive(MethodInvocation call) {
        if (activeRun(call).isPresent()) {
            throw new IllegalStateException(
                    "This run is still going: a manager adopts it by itself. To end it, stop it.");
        }
    }

    private Optional<Run> activeRun(MethodInvocation call) {
        return runOf(call).filter(run -> run.endedAt() == null);
    }

    /** Returns the run of the call's job execution, unless it has been restarted since. */
    private Optional<Run> runOf(MethodInvocation call) {
        return instanceOf(call)
                .flatMap(this::runOf)
                .filter(run -> executionIdIn(call) >= run.token().launch());
    }

    private Optional<Run> runOf(JobInstance instance) {
        return beans.getBean(RunTable.class).find(instance.getId());
    }

    private Optional<JobInstance> instanceOf(MethodInvocation call) {
        return Optional.ofNullable(
                        beans.getBean(BatchRepository.class).jobExecutions().getJobExecution(executionIdIn(call)))
                .map(JobExecution::getJobInstance);
    }

    private JobExecution execution(long id) {
        return beans.getBean(BatchRepository.class).jobExecution(id);
    }

    private RunService service() {
        return beans.getBean(RunService.class);
    }
}
