/**
 * Sends requests and replies through RabbitMQ. All state is in the ledger, and a message only saves the wait for the next
 * poll, so it may be lost, late or doubled.
 */
@NullMarked
package dev.partita.internal.transport;

import org.jspecify.annotations.NullMarked;
