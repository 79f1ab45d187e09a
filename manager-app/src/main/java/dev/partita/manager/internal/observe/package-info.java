/** What a manager shows of the cluster: traces, meters, and thread dumps of workers. */
@NullMarked
package dev.partita.manager.internal.observe;

import org.jspecify.annotations.NullMarked;
