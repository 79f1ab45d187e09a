/** All that knows Spring Batch's insides: its private fields, its proxies, its context keys and the order of its calls. */
@NullMarked
package dev.partita.internal.springbatch;

import org.jspecify.annotations.NullMarked;
