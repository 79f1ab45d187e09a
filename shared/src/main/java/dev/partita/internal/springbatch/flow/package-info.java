/** The journal from which a flow resumes, on a manager or on a worker. */
@NullMarked
package dev.partita.internal.springbatch.flow;

import org.jspecify.annotations.NullMarked;
