package dev.partita.manager.internal.launch;

import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Optional;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.AopUtils;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.launch.JobExecutionAlreadyRunningException;
import org.springframework.batch.core.launch.JobOperator;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;

/**
 * Wraps the application's JobOperator bean. Its own {@code stop} would store STOPPED while partitions still write, and
 * its {@code recover} would fail live ones, so for a run both go to the ledger instead.
 */
public final class OperatorWrapper implements BeanPostProcessor {

    private static final ThreadLocal<Boolean> LAUNCHING = ThreadLocal.withInitial(() -> false);

    private final ObjectProvider<RunControl> control;

    OperatorWrapper(ObjectProvider<RunControl> control) {
        this.control = control;
    }

    /** Tells whether this thread is in a JobOperator, on its way to create a job execution. */
    static boolean isLaunching() {
        return LAUNCHING.get();
    }

    static void launched() {
        LAUNCHING.remove();
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (!(bean instanceof JobOperator)) {
            return bean;
        }
        ProxyFactory proxy = new ProxyFactory(bean);
        proxy.setProxyTargetClass(
                !AopUtils.isAopProxy(bean) && !Modifier.isFinal(bean.getClass().getModifiers()));
        proxy.addAdvice((MethodInterceptor) this::route);
        return proxy.getProxy();
    }

    private @Nullable Object route(MethodInvocation call) throws Throwable {
        return switch (call.getMethod().getName()) {
            case "start", "run", "restart", "startNextInstance" -> launch(call);
            case "stop" -> activeRun(call).map(control.getObject()::requestStop).orElse(false) ? true : call.proceed();
            case "recover", "abandon" -> {
                if (activeRun(call).isPresent()) {
                    throw new IllegalStateException(
                            "This run is still going: a manager adopts it by itself. To end it, stop it.");
                }
                yield call.proceed();
            }
            default -> call.proceed();
        };
    }

    private static @Nullable Object launch(MethodInvocation call) throws Throwable {
        LAUNCHING.set(true);
        try {
            return call.proceed();
        } catch (Refusal refusal) {
            boolean declared =
                    List.of(call.getMethod().getExceptionTypes()).contains(JobExecutionAlreadyRunningException.class);
            throw declared ? new JobExecutionAlreadyRunningException(String.valueOf(refusal.getMessage())) : refusal;
        } finally {
            launched();
        }
    }

    private Optional<Long> activeRun(MethodInvocation call) {
        Object argument = call.getArguments()[0];
        return control.getObject()
                .activeRunOf(argument instanceof JobExecution execution ? execution.getId() : (Long) argument);
    }
}
