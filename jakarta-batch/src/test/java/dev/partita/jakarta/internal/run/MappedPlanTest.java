package dev.partita.jakarta.internal.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.partita.Partition;
import dev.partita.jakarta.internal.xml.JobXml;
import dev.partita.jakarta.internal.xml.Scope;
import dev.partita.jakarta.internal.xml.Xml;
import jakarta.batch.api.partition.PartitionPlan;
import jakarta.batch.api.partition.PartitionPlanImpl;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.springframework.batch.core.job.parameters.JobParameters;

class MappedPlanTest {

    @Test
    void partitionsWithoutPropertiesAreValidAndDefaultsCount() {
        Properties defaults = new Properties();
        defaults.setProperty("region", "north");

        assertThat(plan(2, (Properties[]) null).partitions(1))
                .extracting(Partition::name)
                .containsExactly("partition0", "partition1");
        assertThat(plan(2, null, new Properties(defaults)).partitions(1))
                .extracting(partition -> partition.context().get("region"))
                .containsExactly(null, "north");
    }

    @Test
    void aKeyOrDefaultThatIsNotAStringIsRefused() {
        Properties key = new Properties();
        key.put(4, "four");
        Properties defaults = new Properties();
        defaults.put("size", 4);

        assertThatThrownBy(() -> plan(1, key))
                .hasMessageContaining("partition 0 has a java.lang.Integer as the key of property '4'");
        assertThatThrownBy(() -> plan(1, new Properties(defaults)))
                .hasMessageContaining("partition 0 has a default for property 'size'");
    }

    @Test
    void aReservedNameANegativeCountAndANullPlanAreRefused() {
        Properties reserved = new Properties();
        reserved.setProperty("batch.version", "2");

        assertThatThrownBy(() -> plan(1, reserved)).hasMessageContaining("'batch.version', whose name is reserved");
        assertThatThrownBy(() -> plan(-1)).hasMessageContaining("has -1 partitions");
        assertThatThrownBy(() -> MappedPlan.of(() -> null)).hasMessageEndingWith("is null");
    }

    @Test
    void aStaticPlanMayNotNameAPartitionPastItsCount() {
        JobXml job = Xml.job(
                "<step id='s'><batchlet ref='b'/><partition><plan partitions='2'><properties partition='2'/></plan></partition></step>");
        JobXml.PlanXml plan = (JobXml.PlanXml) job.steps().get(0).partition().source();

        assertThatThrownBy(() -> MappedPlan.of(plan, Scope.of(new JobParameters())))
                .hasMessageContaining("line 2: 'partition' is '2', but the plan has 2 partitions");
    }

    private static MappedPlan plan(int count, Properties... properties) {
        PartitionPlan plan = new PartitionPlanImpl();
        plan.setPartitions(count);
        plan.setPartitionProperties(properties);
        return MappedPlan.of(() -> plan);
    }
}
