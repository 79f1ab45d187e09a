/** Decides what a login may see and change in the console and the API. */
@NullMarked
package dev.partita.manager.internal.web.access;

import org.jspecify.annotations.NullMarked;
