package dev.partita.jakarta.internal.run;

import dev.partita.jakarta.internal.artifact.Artifacts;
import dev.partita.jakarta.internal.xml.JobXml;

/** What running one job's artifacts takes. */
public record JobKit(JobXml xml, Artifacts artifacts, DataCodec codec) {}
