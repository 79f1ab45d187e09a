package dev.partita.internal.springbatch.step;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.springframework.batch.core.job.flow.FlowExecutionStatus;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * One call of a decider, in a fenced transaction. If the decider writes, its answer commits with that, and stays in the
 * context until the journal has it.
 *
 * @param context the one that the transaction's checkpoint stores
 */
record DeciderCall(CallbackTransaction transaction, ExecutionContext context) {

    /** @param name tells the decider from any other that may be running */
    FlowExecutionStatus run(String name, Supplier<FlowExecutionStatus> decider) {
        String mark = "partita.answer." + name;
        if (context.get(mark) instanceof String committed) {
            context.remove(mark);
            return new FlowExecutionStatus(committed);
        }
        AtomicReference<FlowExecutionStatus> answer = new AtomicReference<>();
        try {
            transaction.call(
                    () -> answer.set(decider.get()),
                    () -> context.putString(mark, requireNonNull(answer.get()).getName()));
        } catch (RuntimeException e) {
            throw transaction.transactions().explain(e) instanceof RuntimeException explained ? explained : e;
        } finally {
            transaction.transactions().close();
            context.remove(mark);
        }
        return requireNonNull(answer.get());
    }
}
