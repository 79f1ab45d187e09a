/** Gives a test's application context its database and its roles. */
@NullMarked
package dev.partita.testkit.internal.spring;

import org.jspecify.annotations.NullMarked;
