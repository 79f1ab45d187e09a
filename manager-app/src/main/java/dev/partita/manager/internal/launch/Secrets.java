package dev.partita.manager.internal.launch;

import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.history.AuditTable;
import dev.partita.internal.model.Run;
import dev.partita.manager.internal.run.JobCatalog;
import dev.partita.manager.internal.run.JobRules;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes the masks for the parameters that jobs have marked as secret. */
public final class Secrets {
    private final JobRules rules;
    private final JobCatalog catalog;
    private final Ledger ledger;

    Secrets(JobRules rules, JobCatalog catalog, Ledger ledger) {
        this.rules = rules;
        this.catalog = catalog;
        this.ledger = ledger;
    }

    /** Returns a mask that knows only the names. A job that is unknown may be any other, mistyped. */
    public Mask of(String job) {
        return new Mask(catalog.find(job).isPresent() ? rules.of(job).secretParameters() : ofAllJobs(), List.of());
    }

    public Mask of(Run run) {
        List<String> names = namesIn(run);
        return names.isEmpty() ? Mask.NONE : new Mask(names, ledger.values().valuesOf(run.id(), names));
    }

    /** Refuses values that were copied from a page or an answer, where they were masked. */
    public void requireUnmasked(String job, Map<String, ?> parameters) {
        for (String name : rules.of(job).secretParameters()) {
            if (Mask.HIDDEN.equals(parameters.get(name))) {
                throw Refusal.invalid(
                        "Parameter '%s' is secret, so its value was not copied. Enter it again.".formatted(name));
            }
        }
    }

    Mask ofRun(long id) {
        List<String> all = ofAllJobs();
        return all.isEmpty() ? Mask.NONE : ledger.runs().find(id).map(this::of).orElse(new Mask(all, List.of()));
    }

    AuditTable audit() {
        return ledger.audit();
    }

    /** A JobStep gives its child the parent's parameters. */
    private List<String> namesIn(Run run) {
        Optional<Run> parent = ofAllJobs().isEmpty()
                ? Optional.empty()
                : ledger.runs().parentOf(run.id()).flatMap(ledger.runs()::find);
        return Stream.concat(
                        rules.of(run.job()).secretParameters().stream(),
                        parent.stream().flatMap(found -> namesIn(found).stream()))
                .toList();
    }

    private List<String> ofAllJobs() {
        return catalog.all().stream()
                .flatMap(job -> rules.of(job.getName()).secretParameters().stream())
                .toList();
    }
}
