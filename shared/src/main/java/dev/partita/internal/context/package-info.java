/** A run's context: what the application's propagators capture at the launch, and restore around its work. */
@NullMarked
package dev.partita.internal.context;

import org.jspecify.annotations.NullMarked;
