package dev.partita.jakarta.internal.xml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.job.parameters.JobParametersBuilder;
import org.springframework.core.io.Resource;

class JobXmlReaderTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            <decision id='d' ref='r'/> | <decision> cannot come first
            <step id='s'><batchlet ref='b'/><next on='*' to='t'/></step> | <next> has to='t', which is not a step
            <step id='s'><batchlet ref='b'/><stop on='*' restart='t'/></step> | <stop> has restart='t', which is not a step
            <step id='s'><batchlet ref='b'/><end/></step> | <end> needs the attribute 'on'
            <step id='s' start-limit='many'><batchlet ref='b'/></step> | 'start-limit' is 'many'
            <step id='s'><chunk retries='3'/></step> | the attribute 'retries' of <chunk> is not supported
            <step id='s'><chunk checkpoint-policy='custom'/></step> | 'checkpoint-policy' is 'custom'
            <step id='s'><chunk><reader ref='r'/></chunk></step> | <chunk> needs a <writer>
            <step id='s'><chunk item-count='0'><reader ref='r'/><writer ref='w'/></chunk></step> | 'item-count' is '0'
            <step id='s'/> | <step> needs either a <batchlet> or a <chunk>
            <step id='s'><batchlet ref='a'/><batchlet ref='b'/></step> | <batchlet> may appear only once
            <step id='s'><batchlet/></step> | <batchlet> needs the attribute 'ref'
            <step id='s'><batchlet ref='b'>text</batchlet></step> | <batchlet> must not hold text
            <step id='s'><batchlet ref='b'/><partition/></step> | <partition> needs either a <mapper> or a <plan>
            <step id='s' next='s'><batchlet ref='b'/></step> | <step> has next='s', which makes a loop
            <step id='s' next='t'><batchlet ref='b'/></step> | <step> has next='t', which is not a step
            <flow id='s'><step id='s'><batchlet ref='b'/></step></flow> | <step> repeats the id 's'
            <step id='a/b'><batchlet ref='b'/></step> | 'id' is 'a/b'
            <step id="#{jobParameters['n']}"><batchlet ref='b'/></step> | 'id' is '#{jobParameters['n']}', but substitution
            <step id='s'><batchlet ref="#{env['b']}"/></step> | 'ref' is '#{env['b']}', but an expression must be like
            <step id='s'><batchlet ref="#{jobParameters['b']}?:x"/></step> | 'ref' is '#{jobParameters['b']}?:x', but the default
            <step id='s' xmlns='urn:other'/> | <step> is in the namespace 'urn:other'
            """)
    void whatIsUnsupportedOrWrongIsRefusedByNameAndLine(String body, String error) {
        assertThatThrownBy(() -> Xml.job("\n" + body)).hasMessageContainingAll("test.xml", "line 3: " + error);
    }

    @Test
    void aDoctypeIsRefusedAndItsEntitiesAreNotRead(@TempDir Path folder) throws IOException {
        Path entity = Files.writeString(folder.resolve("entity"), "<step id='s'><batchlet ref='b'/></step>");
        Resource file = Xml.file(
                "<!DOCTYPE job [<!ENTITY step SYSTEM '%s'>]><job id='j' xmlns='https://jakarta.ee/xml/ns/jakartaee'>&step;</job>"
                        .formatted(entity.toUri()));

        assertThatThrownBy(() -> JobXmlReader.read(file)).hasMessageEndingWith("line 1: a DOCTYPE is not supported");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            plain?:text; | plain?:text;
            #{jobParameters['size']}.#{partitionPlan['part']} | 7.north
            #{jobProperties['outer']}/#{jobProperties['shadowed']} | job/step
            #{jobProperties['later']} | ``
            #{systemProperties['java.version']}?:unset; | JAVA
            #{jobParameters['size']}?:1;-#{jobParameters['absent']}?:2;- | 7-2-
            #{jobParameters['absent']}?:#{jobProperties['outer']}.txt; | job.txt
            #{jobParameters['tricky']} | #{systemProperties['user.home']}
            """)
    void valuesAreSubstitutedOnce(String value, String expected) {
        JobXml job = Xml.job("""
                <properties><property name='outer' value='job'/><property name='shadowed' value='job'/></properties>
                <step id='s'>
                  <properties>
                    <property name='shadowed' value='step'/><property name='tried' value="%s"/><property name='later' value='x'/>
                  </properties>
                  <batchlet ref='b'/>
                </step>
                """.formatted(value));
        JobParameters parameters = new JobParametersBuilder()
                .addLong("size", 7L)
                .addString("tricky", "#{systemProperties['user.home']}")
                .toJobParameters();

        Scope step = Scope.of(parameters)
                .declare(job.properties())
                .inPartition(Map.of("part", "north")::get)
                .declare(job.steps().get(0).properties());

        assertThat(step.properties())
                .containsEntry("tried", expected.replace("JAVA", System.getProperty("java.version")))
                .doesNotContainKey("outer");
    }
}
