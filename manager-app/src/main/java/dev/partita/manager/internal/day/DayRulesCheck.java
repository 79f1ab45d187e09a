package dev.partita.manager.internal.day;

import dev.partita.internal.background.BackgroundLoop;
import dev.partita.internal.springbatch.step.RepositoryTransactions;
import dev.partita.manager.internal.run.DayRules;
import dev.partita.manager.internal.run.JobCatalog;
import dev.partita.manager.internal.run.JobRules;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.util.Assert;

/** Refuses to start a manager under whose rules a day would wait for ever, and records the days of runs from before those rules. */
public record DayRulesCheck(
        JobRules rules, JobCatalog catalog, Calendars calendars, Turns turns, RepositoryTransactions transactions)
        implements BackgroundLoop.Owner {

    @Override
    public void start() {
        Map<String, DayRules> days = rules.daysAfterRollout();
        DayOrder.cycleIn(days).ifPresent(cycle -> {
            throw new IllegalStateException(
                    "These jobs need each other, so none could ever run: %s. Remove one of those needs"
                            .formatted(String.join(" needs ", cycle)));
        });
        days.forEach((job, day) -> {
            if (catalog.find(job).isPresent()) {
                check(job, day, days.keySet());
                transactions.inNew(() -> {
                    turns.lockDaysOf(job);
                    return true;
                });
            }
        });
    }

    /** A job that this manager lacks may be on one that has yet to start. */
    private void check(String job, DayRules day, Set<String> jobsWithDays) {
        Assert.state(
                calendars.find(day.calendar()).isPresent(),
                () -> "Job '%s' has the calendar '%s', which this manager lacks. It has: %s"
                        .formatted(job, day.calendar(), calendars.names()));
        for (DayRules.Need need : day.needs()) {
            Assert.state(
                    jobsWithDays.contains(need.job())
                            || (catalog.find(need.job()).isEmpty()
                                    && !need.job().contains(":")),
                    "Job '%s' needs '%s', which is no job with a day. Declare its day, and write 'job' or 'job:month'"
                            .formatted(job, need.job()));
        }
    }

    @Override
    public List<BackgroundLoop> loops() {
        return List.of();
    }

    /** Before this manager's rules are declared to the cluster. */
    @Override
    public int getPhase() {
        return 0;
    }
}
