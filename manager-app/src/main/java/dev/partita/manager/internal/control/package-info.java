/** What operators and applications do to runs and their partitions. Each change gets its entry in the audit record. */
@NullMarked
package dev.partita.manager.internal.control;

import org.jspecify.annotations.NullMarked;
