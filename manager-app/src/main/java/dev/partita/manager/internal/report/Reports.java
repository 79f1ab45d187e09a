package dev.partita.manager.internal.report;

import dev.partita.internal.model.Run;
import dev.partita.internal.secret.Mask;
import dev.partita.internal.springbatch.file.FileTable;
import dev.partita.internal.springbatch.file.PublishedFileTable;
import dev.partita.manager.internal.audit.AuditTable;
import dev.partita.manager.internal.launch.Secrets;
import dev.partita.manager.internal.view.RunDetails;
import dev.partita.manager.internal.view.RunSteps;
import dev.partita.manager.internal.view.RunViews;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** Makes a run's report, with its secrets masked. */
public record Reports(
        RunViews views, RunDetails details, RunSteps steps, ReportTable table, FileTable files, Secrets secrets) {

    private static final int LONGEST_LIST = 10_000;

    public Report of(long id) {
        Run run = views.run(id);
        Mask mask = secrets.ofRun(id);
        List<Report.Execution> executions = table.executionsOf(id, mask);
        List<Report.Interruption> interruptions =
                new ArrayList<>(table.interruptedAttemptsOf(id, LONGEST_LIST + 1, mask));
        for (int i = 1; i < executions.size(); i++) {
            Report.Execution lost = executions.get(i - 1);
            if (executions.get(i).cause().equals("ADOPTION")) {
                interruptions.add(new Report.Interruption(
                        executions.get(i).at(), null, null, lost.manager(), lost.outcome(), lost.reason()));
            }
        }
        interruptions.sort(Comparator.comparing(Report.Interruption::at));
        List<AuditTable.Entry> changes = new ArrayList<>(secrets.auditPage(id, Long.MAX_VALUE, LONGEST_LIST + 1));
        Collections.reverse(changes);
        List<String> incomplete = new ArrayList<>();
        return new Report(
                views.of(run),
                executions.isEmpty() ? null : executions.get(0).by(),
                details.of(run).parameters(),
                new Report.Versions(
                        executions.stream()
                                .filter(execution -> !execution.outcome().equals("WAITED"))
                                .map(Report.Execution::version)
                                .filter(Objects::nonNull)
                                .distinct()
                                .sorted()
                                .toList(),
                        table.workerVersionsOf(id)),
                steps.of(run),
                executions,
                limited("interruptions", interruptions, incomplete),
                limited("changes", changes, incomplete),
                limited("files", filesOf(id, 0, LONGEST_LIST + 1), incomplete),
                incomplete);
    }

    /** @param after the last id of the page before, or 0 */
    public List<PublishedFileTable.PublishedFile> filesOf(long id, long after, int limit) {
        Mask mask = secrets.ofRun(views.run(id).id());
        return files.published().of(id, after, limit).stream()
                .map(file -> new PublishedFileTable.PublishedFile(
                        file.id(),
                        mask.text(file.step()),
                        mask.text(file.partition()),
                        mask.text(file.path()),
                        file.size(),
                        file.sha256(),
                        file.publishedAt()))
                .toList();
    }

    private static <T> List<T> limited(String name, List<T> list, List<String> incomplete) {
        if (list.size() <= LONGEST_LIST) {
            return list;
        }
        incomplete.add(name);
        return list.subList(0, LONGEST_LIST);
    }
}
