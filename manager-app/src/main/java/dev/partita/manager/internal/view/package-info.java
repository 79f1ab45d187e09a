/** Runs as operators and applications see them, through the REST API, the console or Java. */
@NullMarked
package dev.partita.manager.internal.view;

import org.jspecify.annotations.NullMarked;
