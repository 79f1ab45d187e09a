/** Tells the application and webhooks of what has happened, at least once. */
@NullMarked
package dev.partita.manager.internal.event;

import org.jspecify.annotations.NullMarked;
