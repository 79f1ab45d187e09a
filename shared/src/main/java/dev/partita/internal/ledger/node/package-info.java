/** The tables of nodes: their leases, and the orders from operators that they read with each heartbeat. */
@NullMarked
package dev.partita.internal.ledger.node;

import org.jspecify.annotations.NullMarked;
