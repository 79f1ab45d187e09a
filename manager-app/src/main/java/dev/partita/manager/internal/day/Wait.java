package dev.partita.manager.internal.day;

import org.jspecify.annotations.Nullable;

/**
 * Why a run cannot start yet.
 *
 * @param reason goes on from "It waits for"
 * @param run the one that has to end first, if there is one
 */
public record Wait(String reason, @Nullable Long run) {}
