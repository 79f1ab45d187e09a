/** The job {@code drill}, for trying a cluster: its rows show any write that was lost or doubled. */
@NullMarked
package dev.partita.jobs.drill;

import org.jspecify.annotations.NullMarked;
