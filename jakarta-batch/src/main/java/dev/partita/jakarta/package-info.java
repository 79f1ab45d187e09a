/**
 * Jakarta Batch on Partita. Job XML needs no API: it is found under {@code META-INF/batch-jobs}.
 *
 * <h2>Job XML</h2>
 *
 * <p>The whole job language is supported, in the namespaces {@code https://jakarta.ee/xml/ns/jakartaee} and {@code
 * http://xmlns.jcp.org/xml/ns/javaee}. Substitution works in every attribute but {@code id}. A system property is that of
 * the process that runs the artifact. A run's result is the {@code exitStatus} of its last partitioned step.
 *
 * <h2>Injection</h2>
 *
 * <p>A property that is absent or empty leaves a field as it was. A Spring bean marked {@code @Named} or
 * {@code @Dependent} that an artifact injects may ask for properties and contexts too, and gets that artifact's. A bean
 * that asks for one is created anew for each use. So is a {@code @Named} artifact, unless it is {@code @Singleton} or
 * {@code @ApplicationScoped}. Any other singleton is shared by all partitions.
 *
 * <p>An annotation alone does not make a class in a job jar a bean. List an artifact in {@code batch.xml}, and declare
 * what it injects with {@code @Bean}.
 *
 * <h2>The callbacks of a partitioned step</h2>
 *
 * <ol>
 *   <li>The manager calls {@code beforeStep}, {@code beginPartitionedStep} and {@code mapPartitions}.
 *   <li>Workers run the batchlet or the chunks. The collector follows each chunk that read an item, the end of a chunk
 *       partition, and a batchlet, even one that threw.
 *   <li>About twice a second, the manager calls {@code analyzeCollectorData} for each value other than null that has
 *       committed, in each partition's order, and {@code analyzeStatus} for each partition that has completed. Failed
 *       partitions follow when all have ended. If the analyzer throws, the partitions stop and the step fails.
 *   <li>The manager calls {@code beforePartitionedStepCompletion}, or {@code rollbackPartitionedStep} after a failure or a
 *       stop. Then it calls {@code afterPartitionedStepCompletion} and {@code afterStep}.
 * </ol>
 *
 * <h2>Skips and retries</h2>
 *
 * <p>With skippable or no-rollback exceptions, each call of the processor and the writer has a savepoint. A reader gets
 * none, so it should not write. JPA has none either: there every retry rolls back, and what a skipped item's processor had
 * written stays. A retry with rollback also restores the persistent user data. The limits count for each partition, across
 * takeovers, and from zero after a restart. A lost connection and a failed commit are never skipped or retried. A chunk
 * that outlasts its {@code checkpointTimeout} fails when it ends.
 *
 * <h2>Stored data</h2>
 *
 * <p>Stored data is deserialized through an allow-list: {@code java.lang}, {@code java.util}, {@code
 * java.util.concurrent.atomic}, {@code java.math}, {@code java.time}, the {@code java.sql} dates, the packages of the
 * artifacts that the job names without substitution, and {@code partita.jakarta-batch.allowed-classes}.
 *
 * <h2>Restarts</h2>
 *
 * <ul>
 *   <li>Without {@code partitionsOverride}, the earlier count holds. Unfinished partitions get the properties that the
 *       mapper now gives for their numbers, if it gives any. With it, {@code rollbackPartitionedStep} is called first.
 *   <li>After a partition's failure, the analyzer gets only what it has not had. After a stop, or after an artifact on the
 *       manager threw, it gets that execution's data again, and the persistent user data as it was before.
 *   <li>A {@code stop} with {@code restart} says where the next restart begins, and only that one. It does not count if
 *       another flow of its split has failed, was stopped by an operator, or stopped with another position.
 *   <li>After an operator's stop, deciders keep their answers, where the specification would ask them again.
 *   <li>The {@code JobOperator}'s restart replaces the run's parameters, except those of a key and those of a run that the
 *       REST API launched. A restart through the REST API keeps them.
 * </ul>
 */
@NullMarked
package dev.partita.jakarta;

import org.jspecify.annotations.NullMarked;
