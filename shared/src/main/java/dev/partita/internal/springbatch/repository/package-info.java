/** The application's JobRepository: its parts, and the wrapper that sends calls about fenced executions to their store. */
@NullMarked
package dev.partita.internal.springbatch.repository;

import org.jspecify.annotations.NullMarked;
