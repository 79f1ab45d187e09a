/** Recording how attempts ended, and replying to their managers. */
@NullMarked
package dev.partita.worker.internal.report;

import org.jspecify.annotations.NullMarked;
