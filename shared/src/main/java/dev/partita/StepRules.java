package dev.partita;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What Partita cannot find out about a step by itself. Most steps need none of it, and one that does fails with a
 * message that names the rule. Declare it as a bean on the nodes that run the step. The settings under
 * {@code partita.steps.STEP} override it.
 *
 * <pre>{@code
 * @Bean
 * StepRules accrueRules() {
 *     return StepRules.of("accrueLoans").itemKey("branch", "number");
 * }
 * }</pre>
 *
 * <p><b>Resuming.</b> Without a sure key, Partita records up to four likely ones, and goes by the one that the resumed
 * input bears out. It stores only hashes, and deletes them when the step completes. A writer of your own that opens a
 * file must save its position in the context. A singleton reader or file writer that has state serves one execution at a
 * time in each process. If a reader saves no position:
 *
 * <ul>
 *   <li>The step starts over if it has written only to a stream or a listener of your own, which may build its output anew.
 *   <li>A restart that passes over its items rolls back what {@code beforeStep} writes, since that may clear their output.
 *   <li>A restart after its last item tries again the filtered and skipped items that a shrinking input still has.
 * </ul>
 *
 * <p><b>Writes.</b> Partita sees what goes through Spring to a DataSource that is a bean, or that belongs to a JDBC
 * template bean, a step's transaction manager, or the step's writer or tasklet. It sees any other from the step's second
 * transaction on. A {@code Step} class of your own runs in one transaction. In an application with JPA, a step's
 * listeners write on the step's database, and a job's listeners on JPA's.
 *
 * <p><b>Retries.</b> An item is restored with up to 2,000 objects that it leads to, and an entity is loaded anew.
 */
public final class StepRules {

    /** What becomes of the items that a step has committed. */
    public enum Input {
        /** The reader gives them again when it starts over. */
        FIXED,
        /** The reader no longer gives them, as with a query for the rows that are not done yet. */
        SHRINKING,
        /** A restart of the run undoes them, as by emptying their table, so a reader without a position starts over then. */
        CLEARED_ON_RESTART
    }

    private final String step;
    private final List<String> itemKey;
    private final @Nullable Input input;
    private final boolean repeatableWrites;
    private final boolean atLeastOnce;

    private StepRules(
            String step, List<String> itemKey, @Nullable Input input, boolean repeatableWrites, boolean atLeastOnce) {
        this.step = step;
        this.itemKey = itemKey;
        this.input = input;
        this.repeatableWrites = repeatableWrites;
        this.atLeastOnce = atLeastOnce;
    }

    /** Returns rules that change nothing yet. For a partition, the name is that of the worker step. */
    public static StepRules of(String step) {
        return new StepRules(step, List.of(), null, false, false);
    }

    /** Returns a copy that names the properties which together tell the reader's items apart, and never change. */
    public StepRules itemKey(String... properties) {
        return new StepRules(step, List.of(properties), input, repeatableWrites, atLeastOnce);
    }

    /** Returns a copy that says whether the reader gives committed items again. */
    public StepRules input(Input input) {
        return new StepRules(step, itemKey, input, repeatableWrites, atLeastOnce);
    }

    /**
     * Returns a copy that allows writes outside the step's transaction: on another DataSource, on another thread, or in a
     * transaction of their own. A crash can repeat them. What the step writes in its own transaction still counts once.
     */
    public StepRules repeatableWrites() {
        return new StepRules(step, itemKey, input, true, atLeastOnce);
    }

    /** Returns a copy under which a crash can repeat any write of the step, so that it needs no fence. */
    public StepRules atLeastOnce() {
        return new StepRules(step, itemKey, input, repeatableWrites, true);
    }

    public String step() {
        return step;
    }

    /** Returns an empty list if Partita is to find the key. */
    public List<String> itemKeyProperties() {
        return itemKey;
    }

    /** Returns null if Partita is to find out. */
    public @Nullable Input input() {
        return input;
    }

    public boolean hasRepeatableWrites() {
        return repeatableWrites;
    }

    public boolean isAtLeastOnce() {
        return atLeastOnce;
    }
}
