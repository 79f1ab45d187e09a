/** Ready-made partitioners, for the rows of a table and the records of a file. */
@NullMarked
package dev.partita.partitioners;

import org.jspecify.annotations.NullMarked;
