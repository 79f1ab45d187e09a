/** The manager. Everything below this package is internal: it may change in any release. */
@NullMarked
package dev.partita.manager.internal;

import org.jspecify.annotations.NullMarked;
