package dev.partita.jakarta.internal.artifact;

import dev.partita.jakarta.internal.xml.Scope;
import jakarta.batch.runtime.context.JobContext;
import jakarta.batch.runtime.context.StepContext;
import org.jspecify.annotations.Nullable;

/**
 * What can be injected into an artifact.
 *
 * @param step null for a job listener or a decider
 */
public record Surroundings(
        Scope scope, JobContext job, @Nullable StepContext step) {}
