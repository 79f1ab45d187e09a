/** The items that steps have skipped, as operators list them and order their rerun. */
@NullMarked
package dev.partita.manager.internal.reject;

import org.jspecify.annotations.NullMarked;
