package dev.partita.system.launch;

import static org.awaitility.Awaitility.await;

import dev.partita.manager.internal.run.StartupLaunches;
import dev.partita.system.support.TestRun;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.springframework.context.ConfigurableApplicationContext;

/** An application without a web layer, whose {@code main} runs on a thread of this JVM. */
record Pod(
        ThreadGroup threads,
        Thread main,
        CompletableFuture<ConfigurableApplicationContext> application,
        CompletableFuture<ConfigurableApplicationContext> outcome)
        implements AutoCloseable {

    void awaitAttachment(TestRun run) {
        await().until(() -> application.isDone()
                && application.join().getBean(StartupLaunches.class).include(run.id()));
    }

    List<String> nonDaemonThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> threads.equals(thread.getThreadGroup()) && !thread.isDaemon() && !thread.equals(main))
                .map(Thread::getName)
                .toList();
    }

    @Override
    public void close() {
        Optional.ofNullable(application.getNow(null)).ifPresent(ConfigurableApplicationContext::close);
        await().until(outcome::isDone);
    }
}
