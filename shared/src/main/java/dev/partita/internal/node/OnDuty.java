package dev.partita.internal.node;

import org.springframework.context.SmartLifecycle;

/** Keeps a duty going for as long as the application runs. */
public record OnDuty(Duty duty) implements SmartLifecycle {

    @Override
    public void start() {
        duty.start();
    }

    @Override
    public void stop() {
        duty.stop();
    }

    @Override
    public boolean isRunning() {
        return duty.isRunning();
    }
}
