/** Turns each job XML file into Job and Step beans. */
@NullMarked
package dev.partita.jakarta.internal;

import org.jspecify.annotations.NullMarked;
