/** The job {@code accountInterest}: one day's interest for every account, as MapReduce. */
@NullMarked
package dev.partita.jobs.interest;

import org.jspecify.annotations.NullMarked;
