/** The values that all packages share, and the rules that need no database. It depends on no other internal package. */
@NullMarked
package dev.partita.internal.model;

import org.jspecify.annotations.NullMarked;
