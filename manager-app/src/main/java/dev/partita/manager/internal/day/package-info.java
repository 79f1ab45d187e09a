/**
 * When a run may start. A run that has to wait, for other business days or for its turn, is a row and has no thread.
 * {@link dev.partita.manager.internal.day.DayOrder} says which days a day is built on, {@link
 * dev.partita.manager.internal.day.Turns} applies that to the ledger, and {@link
 * dev.partita.manager.internal.day.WaitingRunStarter} starts the runs whose turn has come.
 */
@NullMarked
package dev.partita.manager.internal.day;

import org.jspecify.annotations.NullMarked;
