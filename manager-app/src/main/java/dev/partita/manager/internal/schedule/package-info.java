/** What a manager does by the clock: starting scheduled runs, and purging old ones. */
@NullMarked
package dev.partita.manager.internal.schedule;

import org.jspecify.annotations.NullMarked;
