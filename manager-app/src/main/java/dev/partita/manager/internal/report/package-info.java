/** What an auditor asks about a run, in one document. */
@NullMarked
package dev.partita.manager.internal.report;

import org.jspecify.annotations.NullMarked;
