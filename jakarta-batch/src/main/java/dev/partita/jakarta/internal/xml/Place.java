package dev.partita.jakarta.internal.xml;

/** A line of an XML file. */
public record Place(String file, int line) {

    public IllegalArgumentException refusal(String reason) {
        return new IllegalArgumentException(this + ": " + reason);
    }

    @Override
    public String toString() {
        return file + ", line " + line;
    }
}
