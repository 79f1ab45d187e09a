/**
 * Stops an application at start if Partita does not work with its Spring Boot or Spring Batch. These classes run on any
 * version, so they use nothing that Spring Boot 3 lacks.
 */
@NullMarked
package dev.partita.internal.springbatch.version;

import org.jspecify.annotations.NullMarked;
