package dev.partita.internal.springbatch.step;

import dev.partita.internal.objects.Parts;
import dev.partita.internal.objects.PrivateMember;
import java.util.List;
import java.util.concurrent.Executors;
import org.springframework.batch.infrastructure.item.ItemProcessor;
import org.springframework.core.task.TaskExecutor;
import org.springframework.util.function.ThrowingSupplier;

/** Guards the threads of an {@code AsyncItemProcessor}, on which no write is in the chunk's transaction. */
final class AsyncProcessors {

    private record Guarding(TaskExecutor executor) implements TaskExecutor {

        @Override
        public void execute(Runnable task) {
            StepTransactions step = StepTransactions.current();
            executor.execute(
                    step == null
                            ? task
                            : () -> ThrowingSupplier.of(() -> step.onOtherThread(Executors.callable(task, true)))
                                    .get());
        }
    }

    private AsyncProcessors() {}

    /** Scoped processors are created for this. */
    static void guardThoseIn(List<Object> components) {
        List<Object> processors =
                components.stream().filter(ItemProcessor.class::isInstance).toList();
        for (Object part : Parts.of(processors, ItemProcessor.class::isInstance)) {
            if (PrivateMember.ASYNC_EXECUTOR.isIn(part)) {
                synchronized (part) {
                    TaskExecutor executor = PrivateMember.ASYNC_EXECUTOR.get(part);
                    if (!(executor instanceof Guarding)) {
                        PrivateMember.ASYNC_EXECUTOR.set(part, new Guarding(executor));
                    }
                }
            }
        }
    }
}
