package dev.partita.jakarta.internal.run;

import dev.partita.jakarta.internal.xml.JobXml;
import dev.partita.jakarta.internal.xml.Scope;
import dev.partita.jakarta.internal.xml.Template;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.util.ClassUtils;

/** A chunk's rules for skipping and retrying, and their limits. */
final class FaultRules {
    enum Reaction {
        FAIL,
        SKIP,
        RETRY_IN_PLACE,
        RETRY_AFTER_ROLLBACK
    }

    /** The class nearest to the exception's own decides. One that is both included and excluded is excluded. */
    private record Classes(Set<String> included, Set<String> excluded) {
        static Classes of(JobXml.ClassesXml xml, Scope scope, ClassLoader loader) {
            for (Template excluded : xml.excluded()) {
                String name = excluded.resolve(scope).strip();
                // A mistyped name would exclude nothing, and items would be skipped that should fail the step.
                if (!name.isEmpty() && !ClassUtils.isPresent(name, loader)) {
                    throw excluded.refusal(name, "there is no such class");
                }
            }
            Function<List<Template>, Set<String>> names = list ->
                    list.stream().map(name -> name.resolve(scope).strip()).collect(Collectors.toSet());
            return new Classes(names.apply(xml.included()), names.apply(xml.excluded()));
        }

        boolean match(Exception failure) {
            for (Class<?> type = failure.getClass(); type != null; type = type.getSuperclass()) {
                if (excluded.contains(type.getName()) || included.contains(type.getName())) {
                    return !excluded.contains(type.getName());
                }
            }
            return false;
        }
    }

    private final Classes skippable;
    private final Classes retryable;
    private final Classes noRollback;
    private final int skipLimit;
    private final int retryLimit;

    FaultRules(JobXml.FaultsXml xml, Scope scope, ClassLoader loader) {
        this.skippable = Classes.of(xml.skippable(), scope, loader);
        this.retryable = Classes.of(xml.retryable(), scope, loader);
        this.noRollback = Classes.of(xml.noRollback(), scope, loader);
        this.skipLimit = xml.skipLimit().number(scope, 0);
        this.retryLimit = xml.retryLimit().number(scope, 0);
    }

    /** Tells whether a transaction may go on after a failure. */
    boolean mayGoOn() {
        return !skippable.included().isEmpty() || !noRollback.included().isEmpty();
    }

    /** @param retrying whether the item is being retried, in which case a skip comes before a further retry */
    Reaction reactionTo(Exception failure, boolean retrying, long skips, int retries) {
        if (isOutage(failure)) {
            return Reaction.FAIL;
        }
        boolean maySkip = skips < skipLimit && skippable.match(failure);
        if (retries < retryLimit && retryable.match(failure) && !(retrying && maySkip)) {
            return noRollback.match(failure) ? Reaction.RETRY_IN_PLACE : Reaction.RETRY_AFTER_ROLLBACK;
        }
        return maySkip ? Reaction.SKIP : Reaction.FAIL;
    }

    /** A lost connection or an interrupt says nothing of the item, which a skip would lose. The step's own recovery deals with those. */
    private static boolean isOutage(Exception failure) {
        return Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(50)
                .anyMatch(cause -> cause instanceof InterruptedException
                        || cause instanceof SQLTransientConnectionException
                        || (cause instanceof SQLException sql
                                && String.valueOf(sql.getSQLState()).matches("08...|57P..|25006|53300")));
    }
}
