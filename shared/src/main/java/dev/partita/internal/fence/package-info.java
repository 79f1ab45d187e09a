/** The hooks by which Partita stands between Spring Batch's steps and the application's JobRepository. */
@NullMarked
package dev.partita.internal.fence;

import org.jspecify.annotations.NullMarked;
