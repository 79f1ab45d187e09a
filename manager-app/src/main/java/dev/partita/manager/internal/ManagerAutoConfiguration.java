package dev.partita.manager.internal;

import dev.partita.internal.PartitaAutoConfiguration;
import dev.partita.manager.internal.aggregate.Aggregation;
import dev.partita.manager.internal.dispatch.Cluster;
import dev.partita.manager.internal.launch.ChildRuns;
import dev.partita.manager.internal.launch.Follower;
import dev.partita.manager.internal.launch.Launcher;
import dev.partita.manager.internal.launch.OperatorWrapper;
import dev.partita.manager.internal.launch.PartitionControl;
import dev.partita.manager.internal.launch.Reattachment;
import dev.partita.manager.internal.launch.RunControl;
import dev.partita.manager.internal.launch.StockInstances;
import dev.partita.manager.internal.observe.ManagerObservation;
import dev.partita.manager.internal.own.Errands;
import dev.partita.manager.internal.own.JobCatalog;
import dev.partita.manager.internal.own.OwnedRuns;
import dev.partita.manager.internal.schedule.Scheduling;
import dev.partita.manager.internal.split.Inheritance;
import dev.partita.manager.internal.split.Planner;
import dev.partita.manager.internal.supervise.Adopter;
import dev.partita.manager.internal.supervise.Reaper;
import dev.partita.manager.internal.supervise.Replies;
import dev.partita.manager.internal.supervise.Supervisor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Import;

/** Makes an application a manager, which runs every job bean that has a partitioned step. */
@AutoConfiguration(after = PartitaAutoConfiguration.class)
@ConditionalOnBooleanProperty(name = "partita.manager.enabled", matchIfMissing = true)
@EnableConfigurationProperties(ManagerProperties.class)
@Import({
    JobCatalog.class,
    OwnedRuns.class,
    Errands.class,
    StockInstances.class,
    Launcher.class,
    Follower.class,
    Reattachment.class,
    ChildRuns.class,
    RunControl.class,
    PartitionControl.class,
    OperatorWrapper.class,
    Inheritance.class,
    Planner.class,
    Cluster.class,
    Replies.class,
    Supervisor.class,
    Aggregation.class,
    PartitionedSteps.class,
    Reaper.class,
    Adopter.class,
    ManagerObservation.class,
    Scheduling.class,
    Manager.class
})
public class ManagerAutoConfiguration {}
