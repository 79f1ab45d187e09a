package dev.partita.manager.internal.run;

import dev.partita.manager.internal.declaration.Declarations;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rules for one job that the whole cluster follows: one manager's as the ledger stores them, or those of all combined. */
public record DeclaredJobRules(
        List<String> key,
        boolean oneAtATime,
        @Nullable Duration deadline,
        List<String> secretParameters,
        @Nullable DayRules day)
        implements Declarations.Protective {

    static final DeclaredJobRules NONE = new DeclaredJobRules(List.of(), false, null, List.of(), null);

    @Override
    public Set<String> safeguards() {
        Set<String> all = new HashSet<>();
        keysOf(List.of(this)).forEach(names -> all.add("key " + names));
        secretParameters.forEach(name -> all.add("secret " + name));
        if (oneAtATime) {
            all.add("one at a time");
        }
        if (day != null) {
            day.needs().forEach(need -> all.add("needs " + need));
            if (day.inOrder()) {
                all.add("days in order");
            }
        }
        return all;
    }

    /** Tells whether a run of the job may have to wait before it starts. */
    public boolean takesTurns() {
        return oneAtATime || day != null;
    }

    /** Returns rules that break none of the declared ones. Their key is the first of {@link #keysOf}. */
    static DeclaredJobRules combine(List<DeclaredJobRules> declared) {
        return new DeclaredJobRules(
                keysOf(declared).stream().findFirst().orElse(List.of()),
                declared.stream().anyMatch(DeclaredJobRules::oneAtATime),
                declared.stream()
                        .map(DeclaredJobRules::deadline)
                        .filter(Objects::nonNull)
                        .min(Comparator.naturalOrder())
                        .orElse(null),
                declared.stream()
                        .flatMap(one -> one.secretParameters().stream())
                        .distinct()
                        .toList(),
                declared.stream()
                        .map(DeclaredJobRules::day)
                        .filter(Objects::nonNull)
                        .reduce(DayRules::plus)
                        .orElse(null));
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
