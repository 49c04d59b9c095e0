package io.ladle.format.typed;

/** A file is damaged, or uses a feature that Ladle lacks. The message goes on from "FILE cannot be read as FORMAT: ". */
public final class UnreadableException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public UnreadableException(String reason) {
        super(reason);
    }
}
