package dev.partita.cli;

/** What the command tells the shell. */
final class ExitStatus {
    static final int OK = 0;
    static final int RUN_FAILED = 1;
    static final int USAGE = 2;
    static final int RUN_STOPPED = 3;
    static final int ERROR = 4;

    private ExitStatus() {}

    static int of(Run ended) {
        return switch (ended.status()) {
            case "COMPLETED" -> OK;
            case "STOPPED" -> RUN_STOPPED;
            default -> RUN_FAILED;
        };
    }
}
