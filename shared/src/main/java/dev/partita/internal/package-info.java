/** Everything below this package is internal: it may change in any release. */
@NullMarked
package dev.partita.internal;

import org.jspecify.annotations.NullMarked;
