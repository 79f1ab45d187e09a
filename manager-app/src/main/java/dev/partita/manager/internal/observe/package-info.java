/** What a manager shows of the cluster: traces and meters. */
@NullMarked
package dev.partita.manager.internal.observe;

import org.jspecify.annotations.NullMarked;
