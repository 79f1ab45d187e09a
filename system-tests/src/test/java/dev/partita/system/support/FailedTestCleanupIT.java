package dev.partita.system.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.system.rehearsal.Gates;
import org.junit.jupiter.api.Test;

class FailedTestCleanupIT {

    @Test
    void theOnlySlotIsFreeAgainAfterAFailure() {
        try (InProcessCluster cluster = new InProcessCluster()) {
            cluster.startManager("partita.worker.enabled=true", "partita.worker.concurrency=1");
            Gates.Gate reached = cluster.gates().arm("held", "written-0-0", Gates.Action.HOLD);
            Gates.Gate notReached = cluster.gates().arm("next", "written-0-0", Gates.Action.THROW_ALWAYS);
            TestRun held = cluster.launch("taskletRehearsal", "held", "partitions", 1_000, "itemMillis", 200);
            reached.awaitArrival();
            AssertionError failure = new AssertionError("The test fails here");

            FailedTestCleanup.releaseAfter(failure);

            assertThat(failure).hasNoSuppressedExceptions();
            assertThat(held.status()).isEqualTo("STOPPED");
            cluster.launch("taskletRehearsal", "next", "partitions", 2).completesExactly(2, 1);
            assertThat(notReached.arrivals()).isEmpty();
        }
    }
}
