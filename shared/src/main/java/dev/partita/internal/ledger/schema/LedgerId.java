package dev.partita.internal.ledger.schema;

import java.util.UUID;

/** Tells one installation's ledger from another's. Once this bean exists, the ledger's tables are ready for use. */
public record LedgerId(UUID value) {}
