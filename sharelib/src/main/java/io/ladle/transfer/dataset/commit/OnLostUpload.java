package io.ladle.transfer.dataset.commit;

/** What recovery does with a commit that it can neither complete nor undo, since a file or the journal is lost. */
public enum OnLostUpload {
    /** Its rows may be lost, so the commit stays unfinished. */
    STOP,
    /** The user is reloading the directory, or accepting it as it is. */
    GO_ON
}
