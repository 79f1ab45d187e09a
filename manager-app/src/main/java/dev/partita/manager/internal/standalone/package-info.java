/** The manager as an application of its own. */
@NullMarked
package dev.partita.manager.internal.standalone;

import org.jspecify.annotations.NullMarked;
