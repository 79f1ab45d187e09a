package dev.partita.manager.internal.launch;

import dev.partita.internal.model.Failure;

/** Says why an operator's request cannot be granted. */
public final class Refusal extends RuntimeException {

    public enum Kind {
        INVALID,
        NOT_FOUND,
        CONFLICT
    }

    private final Kind kind;

    private Refusal(Kind kind, String reason) {
        super(reason);
        this.kind = kind;
    }

    public static Refusal invalid(String reason) {
        return new Refusal(Kind.INVALID, reason);
    }

    static Refusal invalid(RuntimeException cause) {
        Refusal refusal = invalid(Failure.of(cause).summary());
        refusal.addSuppressed(cause);
        return refusal;
    }

    public static Refusal notFound(String reason) {
        return new Refusal(Kind.NOT_FOUND, reason);
    }

    public static Refusal conflict(String reason) {
        return new Refusal(Kind.CONFLICT, reason);
    }

    public Kind kind() {
        return kind;
    }
}
