package dev.partita.internal.node;

import dev.partita.internal.ledger.node.NodeTable;
import dev.partita.internal.ledger.partition.PlanTable;
import dev.partita.internal.ledger.run.RunTable;
import dev.partita.internal.model.PartitionState;
import dev.partita.internal.model.Plan;
import dev.partita.internal.model.Run;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.batch.core.BatchStatus;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;

/** The cluster's nodes and its active runs, as an Actuator endpoint. */
@Endpoint(id = "partita")
@ConditionalOnClass(Endpoint.class)
public final class PartitaEndpoint {

    public record Overview(List<NodeTable.Node> nodes, List<ActiveRun> runs) {}

    /** @param manager the id of the node that owns it */
    public record ActiveRun(
            long id,
            String job,
            BatchStatus status,
            boolean paused,
            String manager,
            Instant startedAt,
            Map<PartitionState, Long> partitions) {}

    private final NodeTable nodeTable;
    private final RunTable runTable;
    private final PlanTable plans;

    public PartitaEndpoint(NodeTable nodeTable, RunTable runTable, PlanTable plans) {
        this.nodeTable = nodeTable;
        this.runTable = runTable;
        this.plans = plans;
    }

    @ReadOperation
    public Overview overview() {
        return new Overview(
                nodeTable.all(), runTable.active().stream().map(this::describe).toList());
    }

    private ActiveRun describe(Run run) {
        Map<PartitionState, Long> partitions = new TreeMap<>();
        for (Plan plan : plans.of(run.id())) {
            plans.tally(plan.id())
                    .byState()
                    .forEach((state, count) -> partitions.merge(state.shown(), count, Long::sum));
        }
        return new ActiveRun(run.id(), run.job(), run.status(), run.paused(), run.owner(), run.startedAt(), partitions);
    }
}
