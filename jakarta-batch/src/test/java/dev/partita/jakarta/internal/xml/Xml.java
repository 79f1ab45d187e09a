package dev.partita.jakarta.internal.xml;

import java.nio.charset.StandardCharsets;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.Resource;

/** Job files for tests. The job's start tag is on line 1, and its body begins on line 2. */
public final class Xml {

    private Xml() {}

    public static Resource file(String text) {
        return new ByteArrayResource(text.getBytes(StandardCharsets.UTF_8), "test.xml");
    }

    public static JobXml job(String body) {
        return JobXmlReader.read(
                file("<job id='job' xmlns='https://jakarta.ee/xml/ns/jakartaee' version='2.0'>\n" + body + "</job>"));
    }
}
