package dev.partita.manager.internal.launch;

import dev.partita.TypedParameters;
import dev.partita.manager.internal.run.JobCatalog;
import dev.partita.manager.internal.run.JobRules;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.job.parameters.JobParametersIncrementer;

/** Knows what makes a run of each job, from its rules, its declared parameters and its incrementer. */
public final class KeyDefinitions {

    /** The parameter of Spring Batch's own incrementers. */
    private static final String RUN_ID = "run.id";

    private final JobCatalog catalog;
    private final JobRules rules;

    private final FileContents contents = new FileContents();
    private final Map<String, JobParameters> firstIncrements = new ConcurrentHashMap<>();

    KeyDefinitions(JobCatalog catalog, JobRules rules) {
        this.catalog = catalog;
        this.rules = rules;
    }

    RunKey.Definition of(String job) {
        return new RunKey.Definition(job, rules.keysOf(job), typed(job), name -> isAddedByLauncher(job, name));
    }

    /** Returns the names of the parameters that mean something else than they did. */
    Set<String> differences(String job, JobParameters before, JobParameters after) {
        TypedParameters<?> typed = typed(job);
        Map<String, String> old = ParameterValues.meaningOf(before, typed);
        Map<String, String> next = ParameterValues.meaningOf(after, typed);
        for (Map<String, String> values : List.of(old, next)) {
            contents.read(rules.beanOf(job).files(), values, Instant.MIN)
                    .forEach((name, file) -> values.put(name, file.path().toString()));
        }
        return Stream.concat(old.keySet().stream(), next.keySet().stream())
                .filter(name -> !Objects.equals(old.get(name), next.get(name)))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** @param asOf the time at which their content matters */
    Map<String, FileContents.File> filesOf(RunKey.Definition definition, JobParameters parameters, Instant asOf) {
        Map<String, Function<String, Path>> locators =
                rules.beanOf(definition.job()).files();
        Map<String, String> values = new HashMap<>();
        if (!locators.isEmpty()) {
            parameters.forEach(
                    parameter -> values.put(parameter.name(), parameter.value().toString()));
            ParameterValues.declaredValues(parameters, definition.typed())
                    .forEach((name, value) -> values.put(name, value.toString()));
        }
        return contents.read(locators, values, asOf);
    }

    @Nullable
    JobParametersIncrementer incrementerOf(String job) {
        return catalog.find(job).map(Job::getJobParametersIncrementer).orElse(null);
    }

    /** Only an incrementer knows its parameters' names. It may count in a database, so it is asked at most once. */
    private boolean isAddedByLauncher(String job, String name) {
        if (RunKey.OF_A_FIRING.contains(name) || name.equals(RunKey.FIRING)) {
            return true;
        }
        JobParametersIncrementer incrementer = incrementerOf(job);
        return incrementer != null
                && (name.equals(RUN_ID)
                        || firstIncrements
                                        .computeIfAbsent(job, first -> incrementer.getNext(new JobParameters()))
                                        .getParameter(name)
                                != null);
    }

    private @Nullable TypedParameters<?> typed(String job) {
        return catalog.find(job).map(LaunchParameters::typedOf).orElse(null);
    }
}
