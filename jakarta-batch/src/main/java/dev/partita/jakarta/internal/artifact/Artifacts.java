package dev.partita.jakarta.internal.artifact;

import dev.partita.jakarta.internal.xml.BatchXml;
import dev.partita.jakarta.internal.xml.JobXml;
import dev.partita.jakarta.internal.xml.JobXml.Ref;
import dev.partita.jakarta.internal.xml.Scope;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

/** Finds an artifact as a bean, then in batch.xml, then as a class: the order that the specification gives. */
public final class Artifacts {

    private final ConfigurableListableBeanFactory beans;
    private final BatchXml batchXml;

    public Artifacts(ConfigurableListableBeanFactory beans, BatchXml batchXml) {
        this.beans = beans;
        this.batchXml = batchXml;
    }

    public <T> T create(Ref ref, Class<T> role, Surroundings outer) {
        String name = ref.name().resolve(outer.scope());
        Class<?> type = typeOf(ref, outer.scope());
        if (!role.isAssignableFrom(type)) {
            throw ref.name().refusal(name, "%s does not implement %s".formatted(type.getName(), role.getName()));
        }
        Injector injector = new Injector(
                beans, new Surroundings(outer.scope().declare(ref.properties()), outer.job(), outer.step()));
        if (!isBean(name)) {
            return ArtifactBeans.injecting(
                    injector, () -> role.cast(beans.initializeBean(injector.create(type), type.getName())));
        }
        // A scoped proxy would create its target later, when the properties are no longer at hand.
        String target = ScopedProxyUtils.getTargetBeanName(name);
        return ArtifactBeans.injecting(injector, () -> beans.getBean(beans.containsBean(target) ? target : name, role));
    }

    public Class<?> typeOf(Ref ref, Scope scope) {
        String name = ref.name().resolve(scope);
        Set<String> listed = classNames(name);
        if (listed.size() > 1 && !isBean(name)) {
            throw ref.name().refusal(name, "batch.xml gives that name to several classes: " + listed);
        }
        return find(name)
                .orElseThrow(() -> ref.name()
                        .refusal(
                                name,
                                listed.contains(name)
                                        ? "no bean, batch.xml entry or class has that name"
                                        : "its class in batch.xml, %s, is not on the class path"
                                                .formatted(listed.iterator().next())));
    }

    /** Returns the packages of the artifacts that a job names without substitution. */
    public Set<String> packagesOf(JobXml job) {
        return job.refs().stream()
                .flatMap(ref -> ref.name().constant().flatMap(this::find).stream())
                .map(Class::getPackageName)
                .collect(Collectors.toUnmodifiableSet());
    }

    private Optional<Class<?>> find(String name) {
        if (isBean(name)) {
            return Optional.ofNullable(beans.getType(name));
        }
        try {
            return Optional.of(ClassUtils.forName(classNames(name).iterator().next(), beans.getBeanClassLoader()));
        } catch (ClassNotFoundException e) {
            return Optional.empty();
        }
    }

    private Set<String> classNames(String name) {
        return batchXml.classes().getOrDefault(name, Set.of(name));
    }

    /** One of the application's other beans must not hide an entry of batch.xml that happens to share its name. */
    private boolean isBean(String name) {
        return beans.containsBean(name)
                && (!batchXml.classes().containsKey(name) || ArtifactBeans.isArtifact(beans.getType(name)));
    }
}
