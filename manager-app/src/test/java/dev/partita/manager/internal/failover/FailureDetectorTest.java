package dev.partita.manager.internal.failover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.internal.ledger.node.NodeTable;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class FailureDetectorTest {

    private static final Duration LEASE = Duration.ofSeconds(10);

    private final FailureDetector detector = new FailureDetector(LEASE, 0);
    private long millis;

    @Test
    void aClosedConnectionIsADeathOnceTheNodeHasHadTimeToReconnect() {
        assertThat(millisUntilDead(700, false)).isEqualTo(500);
    }

    @Test
    void aNodeThatIsStillConnectedKeepsItsWholeLease() {
        watchQuietly(20_000);
        assertThat(millisUntilDead(1_000, true)).isEqualTo(9_250);
    }

    @Test
    void aNewManagerExpiresNobodyForALease() {
        assertThat(millisUntilDead(60_000, true)).isEqualTo(10_000);
    }

    @Test
    void afterAnOutageEverybodyGetsALeaseToComeBack() {
        watchQuietly(20_000);
        detector.noteDatabaseOutage(nanos());
        assertThat(millisUntilDead(30_000, false)).isEqualTo(10_000);
    }

    @Test
    void aManagerThatWasItselfFrozenBlamesNobodyForALease() {
        watchQuietly(20_000);
        millis += 30_000;
        assertThat(millisUntilDead(30_000, true)).isEqualTo(10_250);
    }

    private void watchQuietly(long until) {
        while (millis < until) {
            millis += 250;
            detector.dead(List.of(), nanos());
        }
    }

    private long millisUntilDead(long silentSoFar, boolean connected) {
        for (long waited = 0; ; waited += 250) {
            millis += 250;
            NodeTable.Silence silence =
                    new NodeTable.Silence("id", "node", Duration.ofMillis(silentSoFar + waited), LEASE, connected);
            if (!detector.dead(List.of(silence), nanos()).isEmpty()) {
                return waited;
            }
        }
    }

    private long nanos() {
        return Duration.ofMillis(millis).toNanos();
    }
}
