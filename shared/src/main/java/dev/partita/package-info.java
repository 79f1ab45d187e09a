/** The API that jobs are written against. Start at {@link dev.partita.Partita}. */
@NullMarked
package dev.partita;

import org.jspecify.annotations.NullMarked;
