/** MapReduce as a partitioned step: a partitioner, one tasklet, and an aggregator. */
@NullMarked
package dev.partita.internal.mapreduce;

import org.jspecify.annotations.NullMarked;
