package dev.partita.internal.step;

import dev.partita.StepRules;
import dev.partita.internal.springbatch.JobStructure;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.step.Step;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;
import org.springframework.util.function.SingletonSupplier;

/**
 * Finds the {@link StepRules} and the settings under {@code partita.steps} that name no step of this application. Such a
 * step may belong to another node, or be built only when its job runs. So only an evident typo stops the start, and any
 * other unknown name gets a warning.
 */
public final class StepNameCheck implements SmartInitializingSingleton {

    private static final ConfigurationPropertyName PREFIX = ConfigurationPropertyName.of("partita.steps");

    private final ListableBeanFactory beans;
    private final Environment settings;
    private final Supplier<Set<String>> steps = SingletonSupplier.of(this::findSteps);

    public StepNameCheck(ListableBeanFactory beans, Environment settings) {
        this.beans = beans;
        this.settings = settings;
    }

    @Override
    public void afterSingletonsInstantiated() {
        beans.getBeansOfType(StepRules.class, false, false).forEach((bean, rules) -> {
            if (!steps.get().contains(rules.step())) {
                report("The StepRules bean '%s'".formatted(bean), rules.step());
            }
        });
        for (var source : ConfigurationPropertySources.get(settings)) {
            if (source instanceof IterableConfigurationPropertySource names) {
                names.stream()
                        .filter(name -> PREFIX.isAncestorOf(name)
                                && steps.get().stream().noneMatch(step -> isOf(step, name)))
                        .forEach(name -> report(
                                "The setting " + name, name.getElement(2, ConfigurationPropertyName.Form.ORIGINAL)));
            }
        }
    }

    private void report(String subject, String name) {
        // A scoped step does not tell its name yet, but its bean's is mostly the same, or begins with it.
        if (Stream.of(beans.getBeanNamesForType(Step.class, true, false))
                .filter(ScopedProxyUtils::isScopedTarget)
                .anyMatch(bean ->
                        plain(ScopedProxyUtils.getOriginalBeanName(bean)).startsWith(plain(name)))) {
            return;
        }
        for (String step : steps.get()) {
            if (isTypo(plain(name), plain(step))) {
                throw new IllegalStateException(
                        "%s is for the step '%s', but this application has only '%s'. Correct the name. If another application has that step, keep its rules and settings there."
                                .formatted(subject, name, step));
            }
        }
        LoggerFactory.getLogger(StepNameCheck.class)
                .warn("{} is for the step '{}', which is not among this application's: {}", subject, name, steps.get());
    }

    private Set<String> findSteps() {
        List<Object> roots =
                new ArrayList<>(beans.getBeansOfType(Job.class, false, false).values());
        roots.addAll(beans.getBeansOfType(Step.class, false, false).values());
        return roots.stream()
                .flatMap(root -> JobStructure.partsWithin(root, Step.class).stream())
                .flatMap(step -> step instanceof PartitionedStep partitioned
                        ? Stream.of(
                                step.getName(),
                                partitioned.workerStep(),
                                partitioned.policy().undoStep())
                        : Stream.of(step.getName()))
                .filter(Objects::nonNull)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** A step's name may take several elements of a setting's, if it has dots, or comes from an environment variable. */
    private static boolean isOf(String step, ConfigurationPropertyName setting) {
        return IntStream.rangeClosed(3, setting.getNumberOfElements())
                .anyMatch(end -> plain(setting.chop(end).subName(2).toString()).equals(plain(step)));
    }

    /**
     * Tells whether they are the same, or would be if one letter inside were left out or two were swapped. Real steps
     * often differ by another letter, by a digit, or at either end, as "loadA" and "loadB" do, or "loan" and "loans".
     */
    private static boolean isTypo(String name, String step) {
        String longer = name.length() >= step.length() ? name : step;
        String other = name.length() >= step.length() ? step : name;
        boolean differsAtAnEnd =
                longer.length() > other.length() && (longer.startsWith(other) || longer.endsWith(other));
        return name.equals(step)
                || (!differsAtAnEnd
                        && IntStream.range(0, longer.length() - 1)
                                .filter(place -> Character.isLetter(longer.charAt(place)))
                                .anyMatch(place -> {
                                    StringBuilder without = new StringBuilder(longer).deleteCharAt(place);
                                    return other.contentEquals(without)
                                            || other.contentEquals(without.insert(place + 1, longer.charAt(place)));
                                }));
    }

    /** Spring Boot compares the names of settings in this form. */
    private static String plain(String name) {
        return name.replaceAll("[^\\p{L}\\d]", "").toLowerCase(Locale.ROOT);
    }
}
