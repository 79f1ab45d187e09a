/** The workload and the report of the drills. The chaos drill itself is among the tests, because it runs their generated jobs. */
@NullMarked
package dev.partita.system.chaos;

import org.jspecify.annotations.NullMarked;
