/** The chaos drill: real jobs on a real cluster, while its parts are killed, frozen and restarted at random. */
@NullMarked
package dev.partita.system.chaos;

import org.jspecify.annotations.NullMarked;
