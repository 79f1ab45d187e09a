/**
 * A partition's output files. A checkpoint names the attempt whose copy of each file goes with it. The next attempt copies that,
 * so a replaced attempt can touch only its own. After the streams have closed, a checkpoint marks the copies as whole. From then
 * on any attempt only renames them.
 */
@NullMarked
package dev.partita.worker.internal.files;

import org.jspecify.annotations.NullMarked;
