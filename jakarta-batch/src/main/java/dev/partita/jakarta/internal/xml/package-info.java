/** Reads job XML and batch.xml, and substitutes values in them. */
@NullMarked
package dev.partita.jakarta.internal.xml;

import org.jspecify.annotations.NullMarked;
