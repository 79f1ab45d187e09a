/** Nodes, their leases, and the orders that they pick up. */
@NullMarked
package dev.partita.internal.ledger.node;

import org.jspecify.annotations.NullMarked;
