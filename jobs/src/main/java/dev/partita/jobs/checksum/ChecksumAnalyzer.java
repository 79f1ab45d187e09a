package dev.partita.jobs.checksum;

import jakarta.batch.api.partition.AbstractPartitionAnalyzer;
import jakarta.batch.runtime.context.StepContext;
import jakarta.inject.Inject;
import java.io.Serializable;
import java.math.BigInteger;

/** Adds up the files. The folder's checksum is the XOR of theirs, so the order in which they arrive does not matter. */
final class ChecksumAnalyzer extends AbstractPartitionAnalyzer {

    private final StepContext step;
    private long files;
    private long lines;
    private BigInteger checksum = BigInteger.ZERO;

    @Inject
    ChecksumAnalyzer(StepContext step) {
        this.step = step;
    }

    @Override
    public void analyzeCollectorData(Serializable data) {
        FileChecksum file = (FileChecksum) data;
        files++;
        lines += file.lines();
        checksum = checksum.xor(new BigInteger(file.sha256(), 16));
        step.setExitStatus("files=" + files + " lines=" + lines + " checksum=" + "%064x".formatted(checksum));
    }
}
