package dev.partita.internal.springbatch.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.partita.internal.objects.PrivateMember;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.batch.core.SpringBatchVersion;
import org.springframework.batch.core.job.SimpleJob;

/** The libraries of this version of Spring Boot have what the table of private members says. */
class PrivateMemberContractTest {

    @Test
    void eachMemberExistsWithItsTypeAndNoneThatIsWrittenIsFinal() {
        boolean isBatch60 = SpringBatchVersion.getVersion().startsWith("6.0.");

        assertThat(Stream.of(PrivateMember.values())
                        .filter(member -> !(isBatch60 && member.use() == PrivateMember.Use.READ_SINCE_6_1))
                        .flatMap(member -> member.problems().stream()))
                .isEmpty();
    }

    @Test
    void aMemberThatTheTableHasForReadingCannotBeWritten() {
        assertThatThrownBy(() -> PrivateMember.JOB_STEPS.set(new SimpleJob("job"), List.of()))
                .hasMessage("The table has JOB_STEPS only for reading");
    }
}
