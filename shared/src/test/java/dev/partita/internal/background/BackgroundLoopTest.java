package dev.partita.internal.background;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.partita.internal.model.LedgerException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class BackgroundLoopTest {

    private final List<Integer> tried = new ArrayList<>();

    @Test
    void anItemThatFailsDoesNotKeepTheOthersFromTheirTurn() {
        assertThatThrownBy(() -> BackgroundLoop.forEach(List.of(1, 2, 3), item -> {
                    tried.add(item);
                    if (item < 3) {
                        throw new NoClassDefFoundError("item " + item);
                    }
                }))
                .hasMessage("item 1");

        assertThat(tried).containsExactly(1, 2, 3);
    }

    @Test
    void anOutageEndsTheRound() {
        assertThatThrownBy(() -> BackgroundLoop.forEach(List.of(1, 2), item -> {
                    tried.add(item);
                    throw new LedgerException(new SQLException("Connection refused", "08001"));
                }))
                .isInstanceOf(LedgerException.class);

        assertThat(tried).containsExactly(1);
    }

    @Test
    void theThreadOutlivesAFailureThatCannotEvenBeLogged() throws InterruptedException {
        CountDownLatch calls = new CountDownLatch(2);
        BackgroundLoop loop = BackgroundLoop.every(Duration.ZERO, "test", () -> {
            calls.countDown();
            throw new IllegalStateException() {
                @Override
                public String getMessage() {
                    throw new OutOfMemoryError();
                }
            };
        });

        BackgroundLoop.Owner owner = () -> List.of(loop);
        owner.start();

        assertThat(calls.await(60, TimeUnit.SECONDS)).isTrue();
        loop.stop();
    }
}
