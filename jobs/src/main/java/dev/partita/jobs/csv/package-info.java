/**
 * The job {@code csvImport}: the manager checks a file and cuts it, and each worker copies its share into a table.
 */
@NullMarked
package dev.partita.jobs.csv;

import org.jspecify.annotations.NullMarked;
