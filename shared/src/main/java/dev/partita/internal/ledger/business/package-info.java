/**
 * Partita's one table in a business database: a database other than the ledger's, in which a step commits.
 *
 * <ol>
 *   <li>Before its first transaction, the step adds a row with a random id there. Then it records that id in the ledger's
 *       {@code partita_open_checkpoint}, behind the usual fence.
 *   <li>Each transaction stores the checkpoint in that row, unless the row is closed. The ledger gets a copy afterwards.
 *   <li>When its streams have closed, the step stores its last checkpoint in the ledger and deletes the record, in one statement.
 *       Then it deletes the row.
 * </ol>
 *
 * <p>Since each execution has a row of its own, no attempt number or epoch has to be compared there.
 */
@NullMarked
package dev.partita.internal.ledger.business;

import org.jspecify.annotations.NullMarked;
