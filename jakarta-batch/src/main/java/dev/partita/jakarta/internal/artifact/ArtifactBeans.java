package dev.partita.jakarta.internal.artifact;

import static java.util.Objects.requireNonNull;

import jakarta.batch.api.Batchlet;
import jakarta.batch.api.Decider;
import jakarta.batch.api.chunk.CheckpointAlgorithm;
import jakarta.batch.api.chunk.ItemProcessor;
import jakarta.batch.api.chunk.ItemReader;
import jakarta.batch.api.chunk.ItemWriter;
import jakarta.batch.api.chunk.listener.ChunkListener;
import jakarta.batch.api.chunk.listener.ItemProcessListener;
import jakarta.batch.api.chunk.listener.ItemReadListener;
import jakarta.batch.api.chunk.listener.ItemWriteListener;
import jakarta.batch.api.chunk.listener.RetryProcessListener;
import jakarta.batch.api.chunk.listener.RetryReadListener;
import jakarta.batch.api.chunk.listener.RetryWriteListener;
import jakarta.batch.api.chunk.listener.SkipProcessListener;
import jakarta.batch.api.chunk.listener.SkipReadListener;
import jakarta.batch.api.chunk.listener.SkipWriteListener;
import jakarta.batch.api.listener.JobListener;
import jakarta.batch.api.listener.StepListener;
import jakarta.batch.api.partition.PartitionAnalyzer;
import jakarta.batch.api.partition.PartitionCollector;
import jakarta.batch.api.partition.PartitionMapper;
import jakarta.batch.api.partition.PartitionReducer;
import jakarta.inject.Named;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.PropertyValues;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.InstantiationAwareBeanPostProcessor;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.beans.factory.support.MergedBeanDefinitionPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.PriorityOrdered;
import org.springframework.core.annotation.MergedAnnotations;

/**
 * Lets an artifact be a Spring bean as it is. One that is {@code @Named}, or asks for a batch property or context, is
 * made anew for each use, as under CDI, and Spring leaves those members to the {@link Injector}. A {@code @Named} or
 * {@code @Dependent} bean may ask for them too, and gets those of the artifact that injects it.
 */
public final class ArtifactBeans
        implements BeanFactoryPostProcessor,
                MergedBeanDefinitionPostProcessor,
                InstantiationAwareBeanPostProcessor,
                PriorityOrdered {

    private static final List<Class<?>> ROLES = List.of(
            Batchlet.class,
            ItemReader.class,
            ItemProcessor.class,
            ItemWriter.class,
            PartitionMapper.class,
            PartitionCollector.class,
            PartitionAnalyzer.class,
            PartitionReducer.class,
            JobListener.class,
            StepListener.class,
            ChunkListener.class,
            ItemReadListener.class,
            ItemProcessListener.class,
            ItemWriteListener.class,
            SkipReadListener.class,
            SkipProcessListener.class,
            SkipWriteListener.class,
            RetryReadListener.class,
            RetryProcessListener.class,
            RetryWriteListener.class,
            CheckpointAlgorithm.class,
            Decider.class);

    private static final ThreadLocal<Injector> CURRENT = new ThreadLocal<>();

    /** The names of the beans that were given a batch property or context, or hold a bean that was. */
    private final Set<String> holders = ConcurrentHashMap.newKeySet();

    static <T> T injecting(Injector injector, Supplier<T> creation) {
        CURRENT.set(injector);
        try {
            return creation.get();
        } finally {
            CURRENT.remove();
        }
    }

    static boolean isArtifact(@Nullable Class<?> type) {
        return type != null && ROLES.stream().anyMatch(role -> role.isAssignableFrom(type));
    }

    private static boolean mayAskForBatchValues(@Nullable Class<?> type) {
        return type != null && (isArtifact(type) || isNamedAndNotShared(type) || hasCdiScope(type, "Dependent"));
    }

    private static boolean isNamedAndNotShared(Class<?> type) {
        return type.isAnnotationPresent(Named.class)
                && !type.isAnnotationPresent(Singleton.class)
                && !hasCdiScope(type, "ApplicationScoped");
    }

    /** Goes by the annotation's name, because CDI is not a dependency of this module. */
    private static boolean hasCdiScope(Class<?> type, String scope) {
        return MergedAnnotations.from(type).isPresent("jakarta.enterprise.context." + scope);
    }

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        Stream.of(beans.getBeanNamesForType(Object.class, true, false))
                .filter(name -> beans.containsBeanDefinition(name)
                        && mayAskForBatchValues(beans.getType(name, false))
                        && !beans.containsBeanDefinition(ScopedProxyUtils.getTargetBeanName(name)))
                .forEach(
                        name -> adapt(name, beans.getBeanDefinition(name), requireNonNull(beans.getType(name, false))));
    }

    private void adapt(String name, BeanDefinition definition, Class<?> type) {
        InjectionPoints points = InjectionPoints.of(type).batchOnly();
        boolean asks = points.hasMembers() || points.constructor().isPresent();
        if (definition.isSingleton() && (asks || (isArtifact(type) && isNamedAndNotShared(type)))) {
            definition.setScope(BeanDefinition.SCOPE_PROTOTYPE);
        }
        if (definition instanceof AbstractBeanDefinition made && made.getFactoryMethodName() == null) {
            points.constructor()
                    .ifPresent(constructor ->
                            made.setInstanceSupplier(() -> injectorFor(name).construct(constructor)));
        }
    }

    @Override
    public void postProcessMergedBeanDefinition(RootBeanDefinition definition, Class<?> type, String name) {
        if (mayAskForBatchValues(type)) {
            InjectionPoints points = InjectionPoints.of(type).batchOnly();
            points.fields().forEach(definition::registerExternallyManagedConfigMember);
            points.methods().forEach(definition::registerExternallyManagedConfigMember);
        }
    }

    @Override
    public PropertyValues postProcessProperties(PropertyValues values, Object bean, String name) {
        if (mayAskForBatchValues(bean.getClass())) {
            InjectionPoints points = InjectionPoints.of(bean.getClass()).batchOnly();
            if (points.hasMembers()) {
                injectorFor(name).inject(bean, points);
            }
        }
        return values;
    }

    /** Refuses a lazy singleton that would keep the values of the first artifact that uses it. */
    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        Injector injector = CURRENT.get();
        if (injector == null || !injector.beans().containsBeanDefinition(name)) {
            return bean;
        }
        if (Stream.of(injector.beans().getDependenciesForBean(name)).anyMatch(holders::contains)) {
            holders.add(name);
        }
        if (holders.contains(name) && injector.beans().getBeanDefinition(name).isSingleton()) {
            throw new IllegalStateException(
                    ("The singleton '%s' asks for a batch property or context, or holds a bean that does, and would"
                                    + " keep one partition's values for all. Give it the prototype scope.")
                            .formatted(name));
        }
        return bean;
    }

    /** Before Spring's own processor claims the members. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    private Injector injectorFor(String bean) {
        Injector injector = CURRENT.get();
        if (injector == null) {
            throw new IllegalStateException(
                    ("Bean '%s' asks for a batch property or context, which it can get only as an artifact of a job XML, or as a bean of one."
                                    + " Inject it nowhere else, not even into a singleton that an artifact uses, and let its @Bean method return its class or have the prototype scope.")
                            .formatted(bean));
        }
        holders.add(bean);
        return injector;
    }
}
