package dev.partita.internal.model;

import dev.partita.Distribution;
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
    private boolean replanOnRestart;
    private @Nullable String undoStep;
    private String pool = "default";
    private int priority;
    private @Nullable Integer maxConcurrency;
    private Distribution distribution = Distribution.LEAST_LOADED;
    private @Nullable Integer maxWorkers;
    private boolean pinVersion;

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

    public void setReplanOnRestart(boolean replanOnRestart) {
        this.replanOnRestart = replanOnRestart;
    }

    /** No setter, because no setting may name a step. */
    public void undoWith(String step) {
        this.undoStep = step;
    }

    public void setPool(String pool) {
        this.pool = pool;
    }

    public void setPriority(int priority) {
        this.priority = priority;
    }

    public void setMaxConcurrency(int maxConcurrency) {
        this.maxConcurrency = maxConcurrency;
    }

    public void setDistribution(Distribution distribution) {
        this.distribution = distribution;
    }

    public void setMaxWorkers(int maxWorkers) {
        this.maxWorkers = maxWorkers;
    }

    public void setPinVersion(boolean pinVersion) {
        this.pinVersion = pinVersion;
    }

    /** Checks the settings, and names the first that is wrong. */
    public Policy toPolicy() {
        check(gridSize == null || gridSize > 0, "grid-size", gridSize, "1 or more");
        check(retries >= 0, "retries", retries, "0 or more");
        check(!retryInterval.isNegative(), "retry-interval", retryInterval, "0 or more");
        check(retryMultiplier >= 1, "retry-multiplier", retryMultiplier, "1 or more");
        check(!maxRetryInterval.isNegative(), "max-retry-interval", maxRetryInterval, "0 or more");
        check(timeout == null || timeout.toMillis() > 0, "timeout", timeout, "1 ms or more");
        check(failureBudget >= 0, "failure-budget", failureBudget, "0 or more");
        check(
                failureBudgetPercent >= 0 && failureBudgetPercent <= 100,
                "failure-budget-percent",
                failureBudgetPercent,
                "from 0 to 100");
        check(maxTakeovers >= 0, "max-takeovers", maxTakeovers, "0 or more");
        check(Policy.POOL_NAME.matcher(pool).matches(), "pool", pool, Policy.POOL_NAME_RULE);
        check(maxConcurrency == null || maxConcurrency > 0, "max-concurrency", maxConcurrency, "1 or more");
        check(maxWorkers == null || maxWorkers > 0, "max-workers", maxWorkers, "1 or more");
        return new Policy(
                gridSize,
                new Policy.Retry(retries, retryInterval, retryMultiplier, maxRetryInterval),
                timeout,
                new Policy.Budget(failureBudget, failureBudgetPercent, failFast),
                new Policy.Failover(failover, maxTakeovers),
                atLeastOnce,
                replanOnRestart,
                new Policy.Placement(pool, priority, maxConcurrency, distribution, maxWorkers, pinVersion),
                undoStep);
    }

    private static void check(boolean holds, String setting, @Nullable Object value, String rule) {
        if (!holds) {
            throw new IllegalArgumentException("%s is '%s', but must be %s".formatted(setting, value, rule));
        }
    }

    public PolicyDraft copy() {
        PolicyDraft copy = new PolicyDraft();
        ReflectionUtils.shallowCopyFieldState(this, copy);
        return copy;
    }
}
