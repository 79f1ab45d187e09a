/** Jobs whose every write can be audited, and that can be held or broken at chosen points. */
@NullMarked
package dev.partita.system.rehearsal;

import org.jspecify.annotations.NullMarked;
