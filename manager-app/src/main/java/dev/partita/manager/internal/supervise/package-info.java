/** Watching over plans until they close, and over nodes until they die. */
@NullMarked
package dev.partita.manager.internal.supervise;

import org.jspecify.annotations.NullMarked;
