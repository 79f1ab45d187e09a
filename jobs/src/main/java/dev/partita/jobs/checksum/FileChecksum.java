package dev.partita.jobs.checksum;

import java.io.Serializable;

/** What a partition found in its file. */
record FileChecksum(long lines, String sha256) implements Serializable {}
