package dev.partita.internal;

import java.lang.reflect.Modifier;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.batch.core.job.AbstractJob;
import org.springframework.batch.core.step.AbstractStep;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.PriorityOrdered;

/**
 * Lets an application have aspects with any pointcut. It runs before Spring's auto-proxy creator, and decides two things.
 *
 * <ul>
 *   <li>Steps and jobs get interface proxies. A class proxy cannot pass on a final method such as
 *       {@code execute}.
 *   <li>Partita's other beans get none, because they are internal or final.
 * </ul>
 */
final class AutoProxyRules implements BeanPostProcessor, PriorityOrdered {

    private static final Pattern INTERNAL = Pattern.compile("dev\\.partita\\.(\\w+\\.)?internal\\..*");
    private static final Pattern PUBLIC = Pattern.compile("dev\\.partita\\.([A-Z]|jobs\\.|testkit\\.).*");

    private final ConfigurableListableBeanFactory beans;

    AutoProxyRules(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    /** By the contract of this method, null keeps the bean as it is and from all later post-processors. */
    @Override
    public @Nullable Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof AbstractStep || bean instanceof AbstractJob) {
            preferInterfaceProxyFor(name);
            return bean;
        }
        Class<?> type = bean.getClass();
        boolean isOwn = INTERNAL.matcher(type.getName()).matches()
                || (Modifier.isFinal(type.getModifiers())
                        && PUBLIC.matcher(type.getName()).matches());
        return isOwn ? null : bean;
    }

    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }

    /** A scoped bean comes here from many threads. */
    private synchronized void preferInterfaceProxyFor(String name) {
        if (!beans.containsBeanDefinition(name)) {
            return;
        }
        for (BeanDefinition definition : List.of(beans.getBeanDefinition(name), beans.getMergedBeanDefinition(name))) {
            if (!definition.hasAttribute(AutoProxyUtils.EXPOSED_INTERFACES_ATTRIBUTE)) {
                definition.removeAttribute(AutoProxyUtils.PRESERVE_TARGET_CLASS_ATTRIBUTE);
                definition.setAttribute(
                        AutoProxyUtils.EXPOSED_INTERFACES_ATTRIBUTE, AutoProxyUtils.ALL_INTERFACES_ATTRIBUTE_VALUE);
            }
        }
    }
}
