/** What the two -exec jars have in common. None of it applies in an application that uses the plain jars. */
@NullMarked
package dev.partita.internal.standalone;

import org.jspecify.annotations.NullMarked;
