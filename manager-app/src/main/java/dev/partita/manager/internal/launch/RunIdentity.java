package dev.partita.manager.internal.launch;

import dev.partita.TypedParameters;
import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.run.RunKeyTable;
import dev.partita.internal.springbatch.repository.BatchRepository;
import dev.partita.internal.springbatch.step.RepositoryTransactions;
import dev.partita.manager.internal.run.JobCatalog;
import dev.partita.manager.internal.run.JobRules;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInstance;
import org.springframework.batch.core.job.parameters.JobParameter;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.util.DigestUtils;
import tools.jackson.databind.json.JsonMapper;

/** Tells which run a launch means: the one with its business key, or else the one with its parameters. */
public final class RunIdentity {

    public static final String SCHEDULE_ID = "scheduleId";
    public static final String SCHEDULED_AT = "scheduledAt";

    /** What a schedule adds to the parameters of each firing. */
    public static final Set<String> OF_A_FIRING = Set.of(SCHEDULE_ID, SCHEDULED_AT);

    private final RunKeyTable table;
    private final Ledger ledger;
    private final BatchRepository batch;
    private final RepositoryTransactions transactions;
    private final JobCatalog catalog;
    private final JobRules rules;

    RunIdentity(
            Ledger ledger,
            BatchRepository batch,
            RepositoryTransactions transactions,
            JobCatalog catalog,
            JobRules rules) {
        this.table = ledger.keys();
        this.ledger = ledger;
        this.batch = batch;
        this.transactions = transactions;
        this.catalog = catalog;
        this.rules = rules;
    }

    /**
     * Returns the run for a launcher that restarts what it finds. That includes an abandoned run with the same
     * values, as launched or as corrected, so that a repeated cron job does not do again what an operator has given up.
     *
     * @throws Refusal if the run with this key has been purged
     */
    public Optional<JobInstance> find(String job, JobParameters parameters) {
        if (rules.of(job).key().isEmpty()) {
            return withParameters(job, parameters).map(batch.plain()::getJobInstance);
        }
        return transactions.inNew(() -> {
            ledger.ownership().lockLaunchesOf(job);
            return holderOf(job, parameters)
                    .filter(holder -> !holder.abandoned() || mayHaveValues(holder.run(), job, parameters))
                    .map(holder -> Optional.ofNullable(batch.plain().getJobInstance(holder.run()))
                            .orElseThrow(() -> keyIsTaken(job, parameters, holder.run())));
        });
    }

    /** Records the keys of the job's runs, which must happen before one of them is purged. */
    public void recordKeysOf(String job) {
        if (!rules.of(job).key().isEmpty()) {
            transactions.inNew(() -> {
                ledger.ownership().lockLaunchesOf(job);
                recordKeys(job);
                return true;
            });
        }
    }

    /**
     * Refuses a launch that means an existing run. Call it with the lock on the job's launches.
     *
     * @param given the parameters before they were converted to their declared classes, as other launchers store them
     * @return what is to be told the new run's id, in the same transaction
     */
    LongConsumer claim(String job, JobParameters parameters, JobParameters given) {
        Optional<Long> same = withParameters(job, parameters)
                .or(() -> given.isEmpty() ? Optional.empty() : withParameters(job, given));
        if (rules.of(job).key().isEmpty()) {
            same.ifPresent(run -> {
                throw Refusal.conflictWith(
                        run,
                        "Job '%s' already has run %d with these parameters. Restart that, or change a parameter."
                                .formatted(job, run));
            });
            return run -> {};
        }
        Optional<RunKeyTable.Holder> holder = holderOf(job, parameters);
        if (holder.isPresent() && !holder.get().abandoned()) {
            throw keyIsTaken(job, parameters, holder.get().run());
        }
        same.ifPresent(run -> {
            if (holder.isEmpty() || !isAbandoned(run)) {
                // Its key is among the parameters that do not identify an instance.
                throw Refusal.conflictWith(
                        run, "Job '%s' already has run %d with these identifying parameters".formatted(job, run));
            }
            table.scrambleJobKey(run);
        });
        return run -> {
            recordKeys(job);
            holder.ifPresent(abandoned -> table.link(abandoned.run(), run));
        };
    }

    /** Refuses to restart a run whose work another run with its key has done, or is doing. Call it with the same lock. */
    void requireNoOtherHolder(JobExecution last) {
        String job = last.getJobInstance().getJobName();
        Map<String, String> key = keyOf(job, last.getJobParameters());
        if (!key.isEmpty() && last.getStatus() != BatchStatus.COMPLETED) {
            recordKeys(job);
            table.holderOf(job, namesOf(job), digestOf(key))
                    .filter(holder ->
                            holder.run() != last.getJobInstance().getId() && !holder.abandoned() && !holder.halted())
                    .ifPresent(holder -> {
                        throw keyIsTaken(job, last.getJobParameters(), holder.run());
                    });
        }
    }

    /** Returns the names of the parameters that mean something else than they did. */
    Set<String> differences(String job, JobParameters before, JobParameters after) {
        TypedParameters<?> typed = typed(job);
        Map<String, String> old = ParameterSpellings.meaningOf(before, typed);
        Map<String, String> next = ParameterSpellings.meaningOf(after, typed);
        return Stream.concat(old.keySet().stream(), next.keySet().stream())
                .filter(name -> !Objects.equals(old.get(name), next.get(name)))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Refuses to restart a run, by its key, with other values than it has been working with. */
    void requireSameWork(JobExecution last, JobParameters parameters) {
        String job = last.getJobInstance().getJobName();
        if (rules.of(job).key().isEmpty()) {
            return;
        }
        TypedParameters<?> typed = typed(job);
        List<String> changed = differences(job, last.getJobParameters(), parameters).stream()
                .filter(name -> typed == null ? !OF_A_FIRING.contains(name) : LaunchParameters.declares(typed, name))
                .filter(name -> Optional.ofNullable(parameters.getParameter(name))
                        .map(JobParameter::identifying)
                        .orElse(true))
                .toList();
        if (!changed.isEmpty()) {
            long run = last.getJobInstance().getId();
            throw Refusal.conflictWith(
                    run,
                    "Run %d has this key, and has not completed, but it has other values for %s. Restart it, with corrected parameters if need be, or abandon it."
                            .formatted(run, changed));
        }
    }

    /** Tells whether changing the parameter would make another run. */
    boolean identifies(String job, JobParameter<?> parameter) {
        List<String> key = rules.of(job).key();
        return key.isEmpty() ? parameter.identifying() : key.contains(parameter.name());
    }

    /** Of a run that has been purged, the values are not known. */
    private boolean mayHaveValues(long run, String job, JobParameters parameters) {
        return withParameters(job, parameters).filter(found -> found == run).isPresent()
                || Optional.ofNullable(batch.plain().getJobInstance(run))
                        .map(batch.jobExecutions()::getLastJobExecution)
                        .map(last -> differences(job, last.getJobParameters(), parameters)
                                .isEmpty())
                        .orElse(true);
    }

    private boolean isAbandoned(long run) {
        return Optional.ofNullable(batch.plain().getJobInstance(run))
                .map(batch.jobExecutions()::getLastJobExecution)
                .filter(last -> last.getStatus() == BatchStatus.ABANDONED)
                .isPresent();
    }

    private Optional<Long> withParameters(String job, JobParameters parameters) {
        // The parameters as given come first, because they may declare other classes than those of their values.
        return table.instanceWith(
                job,
                Stream.concat(Stream.of(parameters), ParameterSpellings.of(parameters, typed(job)).stream())
                        .map(batch.jobKeys()::generateKey)
                        .collect(Collectors.toSet()));
    }

    private Optional<RunKeyTable.Holder> holderOf(String job, JobParameters parameters) {
        Map<String, String> key = keyOf(job, parameters);
        if (key.size() < Set.copyOf(rules.of(job).key()).size()) {
            throw Refusal.invalid("The key of job '%s' is %s, so a launch needs all of those parameters"
                    .formatted(job, rules.of(job).key()));
        }
        recordKeys(job);
        return table.holderOf(job, namesOf(job), digestOf(key));
    }

    /** That includes runs from before the job declared its key, and those that managers without it have launched. */
    private void recordKeys(String job) {
        for (RunKeyTable.Unrecorded instance : table.unrecorded(job, namesOf(job))) {
            JobExecution last = batch.jobExecutions().getJobExecution(instance.jobExecution());
            Map<String, String> key = last == null ? Map.of() : keyOf(job, last.getJobParameters());
            table.add(job, namesOf(job), instance.run(), key.isEmpty() ? null : digestOf(key), instance.abandoned());
        }
    }

    private Refusal keyIsTaken(String job, JobParameters parameters, long run) {
        boolean purged = batch.plain().getJobInstance(run) == null;
        return Refusal.conflictWith(
                run,
                "Job '%s' already has run %d for %s%s"
                        .formatted(
                                job,
                                run,
                                keyOf(job, parameters),
                                purged
                                        ? ", which has since been purged."
                                        : ". Redo its partitions to correct it. If it has failed or stopped, restart it, or abandon it to launch a replacement."));
    }

    private Map<String, String> keyOf(String job, JobParameters parameters) {
        Map<String, String> key = ParameterSpellings.meaningOf(parameters, typed(job));
        key.keySet().retainAll(rules.of(job).key());
        return key;
    }

    private String namesOf(String job) {
        return String.join(",", new TreeSet<>(rules.of(job).key()));
    }

    private static String digestOf(Map<String, String> key) {
        return DigestUtils.md5DigestAsHex(JsonMapper.shared().writeValueAsBytes(key));
    }

    private @Nullable TypedParameters<?> typed(String job) {
        return catalog.find(job).map(LaunchParameters::typedOf).orElse(null);
    }
}
