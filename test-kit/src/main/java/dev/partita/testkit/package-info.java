/** A private PostgreSQL, broker, managers and workers on loopback, and the means to break them. */
@NullMarked
package dev.partita.testkit;

import org.jspecify.annotations.NullMarked;
