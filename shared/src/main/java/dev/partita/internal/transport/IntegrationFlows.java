package dev.partita.internal.transport;

import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.integration.config.EnableIntegration;
import org.springframework.integration.context.IntegrationContextUtils;
import org.springframework.integration.dsl.IntegrationFlow;
import org.springframework.integration.dsl.context.IntegrationFlowContext;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/**
 * Holds the transport's Spring Integration flows, in an application context of their own. In the application's context,
 * {@code @EnableIntegration} would add a task scheduler and an error channel that it did not ask for, and the
 * application's global channel interceptors would see Partita's messages.
 */
final class IntegrationFlows implements AutoCloseable {

    /** Not a {@code @Configuration}, which the component scan of an application could find. */
    @EnableIntegration
    static class Infrastructure {}

    /** The default would act on {@code spring.context.exit} and {@code spring.context.checkpoint}, which are meant for the application's context. */
    static final class StartOnRefresh extends DefaultLifecycleProcessor {

        @Override
        public void onRefresh() {
            start();
        }
    }

    private final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();

    IntegrationFlows() {
        context.setClassLoader(IntegrationFlows.class.getClassLoader());
        context.register(Infrastructure.class);
        context.registerBean(AbstractApplicationContext.LIFECYCLE_PROCESSOR_BEAN_NAME, StartOnRefresh.class);
        context.registerBean(
                IntegrationContextUtils.TASK_SCHEDULER_BEAN_NAME, TaskScheduler.class, this::daemonScheduler);
        context.refresh();
    }

    /** The thread of Spring Integration's default scheduler would keep a run-and-exit JVM alive after its job. */
    private TaskScheduler daemonScheduler() {
        ThreadPoolTaskScheduler scheduler = new ThreadPoolTaskScheduler();
        scheduler.setThreadNamePrefix("partita-integration-");
        scheduler.setDaemon(true);
        return scheduler;
    }

    void start(IntegrationFlow flow) {
        context.getBean(IntegrationFlowContext.class).registration(flow).register();
    }

    /** Prepares an endpoint that its owner starts and stops. */
    void initialize(Object endpoint, String name) {
        context.getAutowireCapableBeanFactory().initializeBean(endpoint, name);
    }

    @Override
    public void close() {
        context.close();
    }
}
