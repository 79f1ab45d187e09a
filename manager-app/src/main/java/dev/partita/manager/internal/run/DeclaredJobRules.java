package dev.partita.manager.internal.run;

import dev.partita.RunRules;
import dev.partita.manager.internal.declaration.Declarations;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One manager's rules for one job, as the ledger stores them. */
record DeclaredJobRules(
        List<String> key, boolean oneAtATime, @Nullable Duration deadline, List<String> secretParameters)
        implements Declarations.Protective {

    static final DeclaredJobRules NONE = new DeclaredJobRules(List.of(), false, null, List.of());

    static DeclaredJobRules of(RunRules rules) {
        return new DeclaredJobRules(
                rules.key(),
                rules.isOneAtATime(),
                rules.deadline(),
                rules.secretParameters().stream().sorted().toList());
    }

    @Override
    public Set<String> safeguards() {
        Set<String> all = new HashSet<>();
        keysOf(List.of(this)).forEach(names -> all.add("key " + names));
        secretParameters.forEach(name -> all.add("secret " + name));
        if (oneAtATime) {
            all.add("one at a time");
        }
        return all;
    }

    /** Returns rules that break none of the declared ones. Their key is the first of {@link #keysOf}. */
    static RunRules combine(String job, List<DeclaredJobRules> declared) {
        RunRules rules = RunRules.of(job)
                .keyedBy(keysOf(declared).stream().findFirst().orElse(List.of()).toArray(String[]::new))
                .secret(declared.stream()
                        .flatMap(one -> one.secretParameters().stream())
                        .distinct()
                        .toArray(String[]::new));
        RunRules inTurn = declared.stream().anyMatch(DeclaredJobRules::oneAtATime) ? rules.oneAtATime() : rules;
        return declared.stream()
                .map(DeclaredJobRules::deadline)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .map(inTurn::lateAfter)
                .orElse(inTurn);
    }

    /** Returns the different keys, in the order of their declarations. */
    static List<List<String>> keysOf(List<DeclaredJobRules> declared) {
        return declared.stream()
                .map(one -> one.key().stream().distinct().sorted().toList())
                .filter(key -> !key.isEmpty())
                .distinct()
                .toList();
    }
}
