package dev.partita.system.generated;

import java.util.List;

/** One element of a generated flow. A flow is a list of these, which run in turn. */
sealed interface Node {

    /** Runs a step. Without a route for its exit code, a failure fails the flow and anything else goes on. */
    record Run(StepSpec step, List<Route> routes) implements Node {}

    /** A decider that counts something, and takes one of two flows. Asked again, it may well answer differently. */
    record Decision(String name, Store counts, List<Node> ifOdd, List<Node> ifEven) implements Node {}

    /** The body, then a tasklet that adds one to the round, then a decider that reads the round. */
    record Loop(String name, int rounds, Store roundIn, List<Node> body) implements Node {

        StepSpec advance() {
            return StepSpec.plain(name + "Advance", new Work.Advance(this));
        }
    }

    /** Flows that run at the same time, each on its own thread. */
    record Split(String name, List<List<Node>> branches) implements Node {}

    /** On that exit code, runs the detour, which may be empty, and then goes to the target. */
    record Route(String exitCode, List<Node> detour, Target target) {}

    enum Target {
        NEXT,
        END,
        END_WITH_OWN_CODE,
        FAIL
    }

    /** Where a decider finds its number. */
    enum Store {
        TABLE,
        JOB_CONTEXT
    }
}
