/** Running a claimed partition's step under the fence, and recording how it ended. */
@NullMarked
package dev.partita.worker.internal.execute;

import org.jspecify.annotations.NullMarked;
