package com.example.closing;

import dev.partita.TypedParameters;
import java.time.LocalDate;
import org.springframework.batch.core.job.parameters.JobParameters;

/** The parameters of both jobs. */
record Day(LocalDate date) {

    static final TypedParameters<Day> PARAMETERS = TypedParameters.of(Day.class);

    static LocalDate of(JobParameters parameters) {
        return PARAMETERS.read(parameters).date();
    }
}
