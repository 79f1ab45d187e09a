/**
 * Requests and replies, and their way through RabbitMQ. The ledger holds the truth: a message only saves
 * the time until the next poll, and may be lost, late or doubled.
 */
@NullMarked
package dev.partita.internal.transport;

import org.jspecify.annotations.NullMarked;
