/** Turning a partitioner's output into a stored plan, or finding the plan that an earlier execution stored. */
@NullMarked
package dev.partita.manager.internal.plan;

import org.jspecify.annotations.NullMarked;
