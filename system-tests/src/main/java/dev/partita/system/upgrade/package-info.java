/** What runs the released jars: the upgrade drill, and the recorder of the database that the tests open. */
@NullMarked
package dev.partita.system.upgrade;

import org.jspecify.annotations.NullMarked;
