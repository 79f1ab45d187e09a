/** Makes Spring Batch's JobOperator, and the JobSteps and runners that call it, work on runs. */
@NullMarked
package dev.partita.manager.internal.operator;

import org.jspecify.annotations.NullMarked;
