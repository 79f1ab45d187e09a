/** The {@code partita} command: a local cluster, and a client of any manager. Not API. */
@NullMarked
package dev.partita.cli;

import org.jspecify.annotations.NullMarked;
