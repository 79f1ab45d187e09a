package dev.partita.internal.step;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** A step's settings while the builder, the run's parameters and the application's properties still change them. */
public final class PolicyDraft {

    private @Nullable Integer gridSize;
    private int retries;
    private Duration retryInterval = Duration.ofSeconds(1);
    private double retryMultiplier = 1;
    private Duration maxRetryInterval = Duration.ofHours(1);
    private @Nullable Duration timeout;
    private long failureBudget;
    private double failureBudgetPercent;
    private boolean failFast;
    private boolean failover = true;
    private int maxTakeovers = 4;
    private boolean atLeastOnce;

    public void setGridSize(int gridSize) {
        this.gridSize = gridSize;
    }

    public void setRetries(int retries) {
        this.retries = retries;
    }

    public void setRetryInterval(Duration retryInterval) {
        this.retryInterval = retryInterval;
    }

    public void setRetryMultiplier(double retryMultiplier) {
        this.retryMultiplier = retryMultiplier;
    }

    public void setMaxRetryInterval(Duration maxRetryInterval) {
        this.maxRetryInterval = maxRetryInterval;
    }

    public void setTimeout(Duration timeout) {
        this.timeout = timeout;
    }

    public void setFailureBudget(long failureBudget) {
        this.failureBudget = failureBudget;
    }

    public void setFailureBudgetPercent(double failureBudgetPercent) {
        this.failureBudgetPercent = failureBudgetPercent;
    }

    public void setFailFast(boolean failFast) {
        this.failFast = failFast;
    }

    public void setFailover(boolean failover) {
        this.failover = failover;
    }

    public void setMaxTakeovers(int maxTakeovers) {
        this.maxTakeovers = maxTakeovers;
    }

    public void setAtLeastOnce(boolean atLeastOnce) {
        this.atLeastOnce = atLeastOnce;
    }

    public PolicyDraft copy() {
        PolicyDraft copy = new PolicyDraft();
        ReflectionUtils.shallowCopyFieldState(this, copy);
        return copy;
    }
}
