package dev.partita.manager.internal;

import dev.partita.manager.internal.audit.AuditTable;
import dev.partita.manager.internal.control.Corrections;
import dev.partita.manager.internal.day.DayTable;
import dev.partita.manager.internal.declaration.DeclarationTable;
import dev.partita.manager.internal.event.EventTable;
import dev.partita.manager.internal.launch.RunKeyTable;
import dev.partita.manager.internal.launch.StockExecutions;
import dev.partita.manager.internal.plan.PlanResults;
import dev.partita.manager.internal.reject.RejectRecords;
import dev.partita.manager.internal.report.ReportTable;
import dev.partita.manager.internal.run.JournalTable;
import dev.partita.manager.internal.run.StepTable;
import dev.partita.manager.internal.schedule.Purge;
import dev.partita.manager.internal.schedule.ScheduleTable;
import dev.partita.manager.internal.supervise.Splits;
import dev.partita.manager.internal.view.ClusterCounts;
import dev.partita.manager.internal.view.PlanCharts;
import dev.partita.manager.internal.view.StepHistory;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** The tables of the ledger that only managers use. Each lies beside its feature. */
@Configuration(proxyBeanMethods = false)
@Import({
    AuditTable.class,
    ClusterCounts.class,
    Corrections.class,
    DayTable.class,
    DeclarationTable.class,
    EventTable.class,
    JournalTable.class,
    PlanCharts.class,
    PlanResults.class,
    Purge.class,
    ReportTable.class,
    RejectRecords.class,
    RunKeyTable.class,
    ScheduleTable.class,
    Splits.class,
    StepHistory.class,
    StepTable.class,
    StockExecutions.class
})
class ManagerTables {}
