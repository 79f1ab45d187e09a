package dev.partita.manager.internal.run;

import static java.util.Objects.requireNonNullElse;

import dev.partita.RunRules;
import dev.partita.manager.internal.declaration.Declarations;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.job.Job;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.core.env.Environment;
import org.springframework.util.Assert;
import org.springframework.util.function.SingletonSupplier;

/**
 * The {@link RunRules} of each job, for the whole cluster. Each manager declares its own: the job's bean, overridden by the
 * settings under {@code partita.jobs.JOB}.
 */
public final class JobRules implements SmartInitializingSingleton {
    private static final String SUBJECT = "job ";

    /** The last two are for the job's listeners, and are read where those run. */
    record Settings(
            @Nullable List<String> key,
            @Nullable Boolean oneAtATime,
            @Nullable String day,
            @Nullable String calendar,
            @Nullable Boolean inOrder,
            @Nullable List<String> needs,
            @Nullable Duration deadline,
            @Nullable List<String> secretParameters,
            @DefaultValue List<String> operatorAuthorities,
            @DefaultValue List<String> viewerAuthorities,
            @Nullable Boolean repeatableWrites,
            @Nullable Boolean atLeastOnce) {}

    /** Who may operate, and who may look at, one job. */
    public record Authorities(List<String> operators, List<String> viewers) {}

    private final Supplier<Map<String, RunRules>> beans;
    private final Binder settings;
    private final JobCatalog catalog;
    private final Declarations declarations;
    private final Map<String, DeclaredJobRules> own = new ConcurrentHashMap<>();

    JobRules(ObjectProvider<RunRules> rules, Environment environment, JobCatalog catalog, Declarations declarations) {
        this.declarations = declarations;
        this.beans = SingletonSupplier.of(() -> rules.stream()
                .collect(Collectors.toMap(RunRules::job, one -> one, (one, other) -> {
                    throw new IllegalStateException(
                            "There are two RunRules beans for the job '%s'".formatted(one.job()));
                })));
        this.settings = Binder.get(environment);
        this.catalog = catalog;
    }

    /** Finds mistakes at the start, since rules with a wrong name would protect nothing. */
    @Override
    public void afterSingletonsInstantiated() {
        catalog.all().forEach(job -> declare(job.getName()));
        Set<ConfigurationPropertyName> known =
                catalog.all().stream().map(job -> nameOf(job.getName())).collect(Collectors.toSet());
        Stream.concat(
                        beans.get().keySet().stream()
                                .filter(job -> catalog.find(job).isEmpty()),
                        namesInSettings().stream()
                                .filter(job -> known.stream()
                                        .noneMatch(name -> nameOf(job).equals(name)
                                                || nameOf(job).isAncestorOf(name))))
                .forEach(job -> LoggerFactory.getLogger(JobRules.class)
                        .warn("There are rules for the job '{}', but this manager has no job of that name", job));
        beans.get().keySet().forEach(this::declare);
    }

    /** Returns the rules of all managers, combined. It is cheap, and has every rule of every manager that has started. */
    public DeclaredJobRules of(String job) {
        return DeclaredJobRules.combine(declaredFor(job));
    }

    /** Returns all keys that managers have declared, beginning with that of {@link #of}. Each of them holds. */
    public List<List<String>> keysOf(String job) {
        return DeclaredJobRules.keysOf(declaredFor(job));
    }

    /** What no setting overrides is part of the job's code, and so comes from this manager's own bean. */
    public RunRules beanOf(String job) {
        return beans.get().getOrDefault(job, RunRules.of(job));
    }

    /** Returns the secret parameters of all jobs, those that this manager lacks included. */
    public List<String> secretParametersOfAllJobs() {
        return jobs().stream()
                .flatMap(job -> of(job).secretParameters().stream())
                .distinct()
                .toList();
    }

    /** Returns the names of the jobs of all managers, sorted. */
    public List<String> jobs() {
        return declarations.subjects().stream()
                .filter(subject -> subject.startsWith(SUBJECT))
                .map(subject -> subject.substring(SUBJECT.length()))
                .sorted()
                .toList();
    }

    /** Returns the rules of each job that has a day, by its name. */
    public Map<String, DayRules> days() {
        return daysBy(this::of);
    }

    /** Like {@link #days}, as they will be when this manager's settings have replaced the others'. */
    public Map<String, DayRules> daysAfterRollout() {
        return daysBy(job -> declaredFor(job).stream().findFirst().orElse(DeclaredJobRules.NONE));
    }

    private Map<String, DayRules> daysBy(Function<String, DeclaredJobRules> rules) {
        Map<String, DayRules> days = new TreeMap<>();
        jobs().forEach(job -> Optional.ofNullable(rules.apply(job).day()).ifPresent(day -> days.put(job, day)));
        return days;
    }

    public boolean anyFor(String job) {
        return of(job).oneAtATime() || !of(job).key().isEmpty();
    }

    /** Returns the authorities of the jobs that have any. */
    public Map<String, Authorities> authorities() {
        Map<String, Authorities> byName = new HashMap<>();
        for (String job : Stream.concat(catalog.all().stream().map(Job::getName), namesInSettings().stream())
                .toList()) {
            Settings set = settings.bindOrCreate(nameOf(job), Bindable.of(Settings.class), null);
            if (!set.operatorAuthorities().isEmpty() || !set.viewerAuthorities().isEmpty()) {
                byName.put(job, new Authorities(set.operatorAuthorities(), set.viewerAuthorities()));
            }
        }
        return byName;
    }

    private Set<String> namesInSettings() {
        return settings.bind("partita.jobs", Bindable.mapOf(String.class, Object.class))
                .orElse(Map.of())
                .keySet();
    }

    private List<DeclaredJobRules> declaredFor(String job) {
        declare(job);
        return declarations.valuesOf(SUBJECT + job, DeclaredJobRules.class);
    }

    /** A manager that has neither the job nor rules for it declares nothing, and so replaces no other manager's rules. */
    private void declare(String job) {
        DeclaredJobRules rules = own.computeIfAbsent(job, this::read);
        if (!rules.equals(DeclaredJobRules.NONE) || catalog.find(job).isPresent()) {
            declarations.declare(SUBJECT + job, rules);
        }
    }

    private DeclaredJobRules read(String job) {
        RunRules bean = beanOf(job);
        Settings set = settings.bindOrCreate(
                nameOf(job),
                Bindable.of(Settings.class),
                new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter()));
        RunRules.Day declared = bean.declaredDay();
        DayRules day = DayRules.of(
                job,
                new RunRules.Day(
                        set.day() == null ? declared.parameter() : set.day(),
                        set.calendar() == null ? declared.calendar() : set.calendar(),
                        requireNonNullElse(set.inOrder(), declared.inOrder()),
                        requireNonNullElse(set.needs(), declared.needs())));
        List<String> key = requireNonNullElse(set.key(), bean.key());
        if (day != null) {
            Assert.state(
                    key.stream().allMatch(day.parameter()::equals),
                    "Job '%s' has the key %s, but its day, '%s', must be its whole key. Remove one of the two"
                            .formatted(job, key, day.parameter()));
            key = List.of(day.parameter());
        }
        return new DeclaredJobRules(
                key,
                requireNonNullElse(set.oneAtATime(), bean.isOneAtATime()),
                (set.deadline() == null ? bean : bean.lateAfter(set.deadline())).deadline(),
                requireNonNullElse(set.secretParameters(), bean.secretParameters()).stream()
                        .sorted()
                        .toList(),
                day);
    }

    private static ConfigurationPropertyName nameOf(String job) {
        return ConfigurationPropertyName.adapt("partita.jobs." + job, '.');
    }
}
