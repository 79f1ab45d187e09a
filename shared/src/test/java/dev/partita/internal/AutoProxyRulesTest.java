package dev.partita.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.partita.StepRules;
import dev.partita.internal.step.WorkerStepsToFence;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.junit.jupiter.api.Test;
import org.springframework.aop.Advisor;
import org.springframework.aop.config.AopConfigUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.SimpleJob;
import org.springframework.batch.core.repository.support.ResourcelessJobRepository;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.context.support.GenericApplicationContext;

/** An application with class proxies, and advice on every method of every bean. */
class AutoProxyRulesTest {

    private final GenericApplicationContext application = new GenericApplicationContext();

    AutoProxyRulesTest() {
        AopConfigUtils.registerAutoProxyCreatorIfNecessary(application);
        AopConfigUtils.forceAutoProxyCreatorToUseClassProxying(application);
        application.registerBean(
                Advisor.class,
                () -> new DefaultPointcutAdvisor((MethodInterceptor) MethodInvocation::proceed),
                definition -> definition.setRole(BeanDefinition.ROLE_INFRASTRUCTURE));
        application.registerBean(WorkerStepsToFence.class);
        application.registerBean(StepRules.class, () -> StepRules.of("step"));
        application.registerBean(Job.class, () -> {
            SimpleJob job = new SimpleJob("job");
            job.setJobRepository(new ResourcelessJobRepository());
            return job;
        });
    }

    @Test
    void withoutTheRulesItDoesNotStart() {
        assertThatThrownBy(application::refresh).hasStackTraceContaining("Cannot subclass final class");
    }

    @Test
    void partitasBeansAreLeftAloneAndAJobGetsAnInterfaceProxy() {
        application.registerBean(AutoProxyRules.class, () -> new AutoProxyRules(application.getBeanFactory()));

        application.refresh();

        assertThat(AopUtils.isAopProxy(application.getBean(WorkerStepsToFence.class)))
                .isFalse();
        assertThat(AopUtils.isAopProxy(application.getBean(StepRules.class))).isFalse();
        assertThat(AopUtils.isJdkDynamicProxy(application.getBean(Job.class))).isTrue();
    }
}
