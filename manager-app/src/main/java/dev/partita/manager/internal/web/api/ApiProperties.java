package dev.partita.manager.internal.web.api;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Settings of the REST API.
 *
 * @param enabled Whether this manager serves the API. Without it there is no console either.
 */
@ConfigurationProperties("partita.api")
record ApiProperties(@DefaultValue("true") boolean enabled) {}
