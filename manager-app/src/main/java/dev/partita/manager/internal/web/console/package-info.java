/**
 * The operator's console, under {@code /partita/}. Its pages only read: every button calls the REST API, so there is
 * one set of checks and one record of changes.
 */
@NullMarked
package dev.partita.manager.internal.web.console;

import org.jspecify.annotations.NullMarked;
