/** The step that merges the files of a plan's partitions. It writes with a stock writer, so its file is published like any other. */
@NullMarked
package dev.partita.internal.merge;

import org.jspecify.annotations.NullMarked;
