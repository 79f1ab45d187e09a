/** The benchmark: it starts the services and the systems, runs the scenarios and prints their tables. */
@NullMarked
package dev.partita.system.benchmark;

import org.jspecify.annotations.NullMarked;
