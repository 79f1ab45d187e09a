package dev.partita.manager.internal.report;

import dev.partita.internal.springbatch.file.PublishedFileTable;
import dev.partita.manager.internal.audit.AuditTable;
import dev.partita.manager.internal.view.RunStep;
import dev.partita.manager.internal.view.RunView;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the ledger knows of how a run came about.
 *
 * @param startedBy a login, {@code application}, {@code JobOperator} or a schedule. Null for a run of an earlier release
 * @param parameters as they are now. {@code changes} has their corrections
 * @param versions those of the application, where {@code spring.application.version} is set
 * @param changes the run's entries in the audit record, oldest first
 * @param incomplete the lists that are longer than a report holds
 */
public record Report(
        RunView run,
        @Nullable String startedBy,
        Map<String, String> parameters,
        Versions versions,
        List<RunStep> steps,
        List<Execution> executions,
        List<Interruption> interruptions,
        List<AuditTable.Entry> changes,
        List<PublishedFileTable.PublishedFile> files,
        List<String> incomplete) {

    public record Versions(List<String> managers, List<String> workers) {}

    /**
     * One time that a manager has taken the run.
     *
     * @param cause LAUNCH, RESTART, TURN after a wait, or ADOPTION after an interruption
     * @param outcome how it ended: the run's status, WAITED for a turn, or INTERRUPTED
     */
    public record Execution(
            Instant at,
            String cause,
            @Nullable String by,
            @Nullable String manager,
            @Nullable String version,
            String outcome,
            @Nullable String reason) {}

    /**
     * A manager's loss of the run, or an attempt at a partition that did not complete.
     *
     * @param partition null for a manager
     * @param outcome an attempt's, or INTERRUPTED
     */
    public record Interruption(
            Instant at,
            @Nullable String step,
            @Nullable String partition,
            @Nullable String node,
            String outcome,
            @Nullable String reason) {}
}
