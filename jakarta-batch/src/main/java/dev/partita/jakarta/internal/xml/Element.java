package dev.partita.jakarta.internal.xml;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.springframework.core.io.Resource;

/** An XML element that knows its line. */
record Element(String name, Map<String, String> attributes, List<Element> children, Place place) {

    private static final Set<String> NAMESPACES =
            Set.of("https://jakarta.ee/xml/ns/jakartaee", "http://xmlns.jcp.org/xml/ns/javaee");
    private static final int MAX_DEPTH = 50;

    /** Reads a file's root element, which must have the given name. */
    static Element read(Resource file, String root) {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        try (InputStream in = file.getInputStream()) {
            Element document = tree(factory.createXMLStreamReader(in), file.getDescription());
            document.allow("", root);
            return document.required(root);
        } catch (XMLStreamException e) {
            throw new IllegalArgumentException(
                    "%s is not well-formed XML: %s".formatted(file.getDescription(), e.getMessage()), e);
        } catch (IOException e) {
            throw new UncheckedIOException("Could not read " + file.getDescription(), e);
        }
    }

    private static Element tree(XMLStreamReader xml, String file) throws XMLStreamException {
        Deque<Element> open = new ArrayDeque<>();
        open.push(new Element("document", Map.of(), new ArrayList<>(), new Place(file, 1)));
        while (xml.hasNext()) {
            int event = xml.next();
            Place place = new Place(file, xml.getLocation().getLineNumber());
            switch (event) {
                case XMLStreamConstants.START_ELEMENT -> {
                    if (open.size() > MAX_DEPTH) {
                        throw place.refusal("elements are nested more than %d deep".formatted(MAX_DEPTH));
                    }
                    Element element = start(xml, place);
                    open.element().children().add(element);
                    open.push(element);
                }
                case XMLStreamConstants.END_ELEMENT -> open.pop();
                case XMLStreamConstants.DTD -> throw place.refusal("a DOCTYPE is not supported");
                case XMLStreamConstants.CHARACTERS, XMLStreamConstants.CDATA -> {
                    if (!xml.getText().isBlank()) {
                        throw open.element().refusal("must not hold text");
                    }
                }
                default -> {}
            }
        }
        return open.element();
    }

    private static Element start(XMLStreamReader xml, Place place) {
        if (!NAMESPACES.contains(xml.getName().getNamespaceURI())) {
            throw place.refusal("<%s> is in the namespace '%s'. Use https://jakarta.ee/xml/ns/jakartaee."
                    .formatted(xml.getLocalName(), xml.getName().getNamespaceURI()));
        }
        Map<String, String> attributes = new LinkedHashMap<>();
        for (int i = 0; i < xml.getAttributeCount(); i++) {
            if (!XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI.equals(xml.getAttributeNamespace(i))) {
                attributes.put(xml.getAttributeName(i).toString(), xml.getAttributeValue(i));
            }
        }
        return new Element(xml.getLocalName(), attributes, new ArrayList<>(), place);
    }

    /** Refuses every attribute and child other than those named, each list separated by spaces. */
    Element allow(String attributeNames, String childNames) {
        for (String attribute : attributes.keySet()) {
            if (!List.of(attributeNames.split(" ")).contains(attribute)) {
                throw place.refusal("the attribute '%s' of <%s> is not supported".formatted(attribute, name));
            }
        }
        for (Element child : children) {
            if (!List.of(childNames.split(" ")).contains(child.name())) {
                throw child.refusal("is not supported in <%s>".formatted(name));
            }
        }
        return this;
    }

    /** Returns the children with any of these names, which are separated by spaces. */
    List<Element> all(String childNames) {
        return children.stream()
                .filter(element -> List.of(childNames.split(" ")).contains(element.name()))
                .toList();
    }

    Optional<Element> optional(String child) {
        List<Element> found = all(child);
        if (found.size() > 1) {
            throw found.get(1).refusal("may appear only once in <%s>".formatted(name));
        }
        return found.stream().findFirst();
    }

    Element required(String child) {
        return optional(child).orElseThrow(() -> refusal("needs a <%s>".formatted(child)));
    }

    String attribute(String attribute) {
        String value = attributes.get(attribute);
        if (value == null) {
            throw refusal("needs the attribute '%s'".formatted(attribute));
        }
        return value;
    }

    Template template(String attribute) {
        return Template.parse(attribute, attribute(attribute), place);
    }

    Template template(String attribute, String fallback) {
        return Template.parse(attribute, attributes.getOrDefault(attribute, fallback), place);
    }

    /** Also takes the fallback if substitution gives nothing. */
    Template optionalTemplate(String attribute, String fallback) {
        return template(attribute, fallback).orIfEmpty(fallback);
    }

    IllegalArgumentException refusal(String reason) {
        return place.refusal("<%s> %s".formatted(name, reason));
    }
}
