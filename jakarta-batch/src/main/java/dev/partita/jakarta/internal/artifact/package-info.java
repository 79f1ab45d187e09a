/** Finds batch artifacts, creates them and injects their properties and contexts. */
@NullMarked
package dev.partita.jakarta.internal.artifact;

import org.jspecify.annotations.NullMarked;
