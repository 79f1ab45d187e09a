/** The record of who did what. */
@NullMarked
package dev.partita.manager.internal.audit;

import org.jspecify.annotations.NullMarked;
