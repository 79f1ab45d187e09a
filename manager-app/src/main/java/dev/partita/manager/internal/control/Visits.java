package dev.partita.manager.internal.control;

import dev.partita.manager.internal.run.JournalTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.springframework.batch.core.BatchStatus;

/** The visits to steps in a run's journal, in the order of their first executions. */
record Visits(List<Visit> all) {

    record Visit(List<JournalTable.Execution> executions) {

        String key() {
            return latest().visit();
        }

        String name() {
            return latest().name();
        }

        JournalTable.Execution latest() {
            return executions.get(executions.size() - 1);
        }

        /** Tells whether a plain restart would pass it by, unless its step allows a start if complete. */
        boolean isOver() {
            return !latest().reopened()
                    && (latest().status() == BatchStatus.COMPLETED || latest().status() == BatchStatus.ABANDONED);
        }

        boolean leftResults() {
            return executions.stream().anyMatch(JournalTable.Execution::leftResults);
        }

        Optional<Long> childRun() {
            return executions.stream()
                    .map(JournalTable.Execution::childRun)
                    .filter(Objects::nonNull)
                    .reduce((first, last) -> last);
        }

        boolean encloses(Visit other) {
            return other.key().startsWith(key() + "/");
        }

        /** A correction can change the flow's way, so the last job execution that had both decides, if there is one. */
        boolean cameAfter(Visit other) {
            boolean after = executions.get(0).id() > other.executions.get(0).id();
            for (JournalTable.Execution own : executions) {
                for (JournalTable.Execution theirs : other.executions) {
                    after = own.jobExecutionId() == theirs.jobExecutionId() ? own.id() > theirs.id() : after;
                }
            }
            return after;
        }
    }

    static Visits in(List<JournalTable.Row> journal) {
        Map<String, List<JournalTable.Execution>> byKey = new LinkedHashMap<>();
        for (JournalTable.Row row : journal) {
            if (row instanceof JournalTable.Execution execution) {
                byKey.computeIfAbsent(execution.visit(), key -> new ArrayList<>())
                        .add(execution);
            }
        }
        return new Visits(byKey.values().stream().map(Visit::new).toList());
    }

    List<Visit> to(String step) {
        return all.stream().filter(visit -> visit.name().equals(step)).toList();
    }

    Visit lastTo(String step) {
        return to(step).stream().reduce((first, last) -> last).orElseThrow();
    }

    List<Visit> inside(Visit enclosing) {
        return all.stream().filter(enclosing::encloses).toList();
    }

    /** @param beside the steps in other branches of a split. One that was visited again may also stand after the split. */
    List<Visit> after(Visit origin, List<String> beside) {
        return all.stream()
                .filter(visit -> visit.cameAfter(origin))
                .filter(visit ->
                        !beside.contains(visit.name()) || to(visit.name()).size() > 1)
                .toList();
    }
}
