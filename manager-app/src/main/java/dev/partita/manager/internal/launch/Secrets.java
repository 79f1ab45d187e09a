package dev.partita.manager.internal.launch;

import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.model.Run;
import dev.partita.manager.internal.run.JobRules;
import java.util.List;
import java.util.Map;

/** Makes the masks for the parameters that jobs have marked as secret. */
public record Secrets(JobRules rules, Ledger ledger) {
    /** Returns a mask that knows only the names. */
    public Mask of(String job) {
        return new Mask(rules.of(job).secretParameters(), List.of());
    }

    public Mask of(Run run) {
        List<String> names = rules.of(run.job()).secretParameters();
        return names.isEmpty() ? Mask.NONE : new Mask(names, ledger.values().valuesOf(run.id(), names));
    }

    Mask ofRun(long id) {
        return ledger.runs().find(id).map(this::of).orElse(Mask.NONE);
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
}
