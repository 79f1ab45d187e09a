/** Executing a run on this manager. Everything that is stored about it passes a check of the run's epoch. */
@NullMarked
package dev.partita.manager.internal.run;

import org.jspecify.annotations.NullMarked;
