/** The REST API, under {@code /partita/api/v1}. */
@NullMarked
package dev.partita.manager.internal.web.api;

import org.jspecify.annotations.NullMarked;
