package io.ladle.transfer.dataset.commit;

/** What recovery does when a committed file is neither in the target nor waiting in its upload. */
public enum OnLostUpload {
    /** Its rows may be lost, so the commit stays unfinished. */
    STOP,
    /** The user is reloading the directory, or accepting it as it is. */
    GO_ON
}
