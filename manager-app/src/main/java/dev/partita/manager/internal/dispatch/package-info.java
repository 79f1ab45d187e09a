/**
 * Deciding how many partitions are in flight, and where they go. The decisions are pure functions;
 * {@code Dispatcher} carries them out.
 */
@NullMarked
package dev.partita.manager.internal.dispatch;

import org.jspecify.annotations.NullMarked;
