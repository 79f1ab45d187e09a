/** The processes that Partita is compared with: stock Spring Batch, and db-scheduler. */
@NullMarked
package dev.partita.system.benchmark.rival;

import org.jspecify.annotations.NullMarked;
