/** The jobs that exist only to be measured. They run inside the nodes. */
@NullMarked
package dev.partita.system.benchmark.workload;

import org.jspecify.annotations.NullMarked;
