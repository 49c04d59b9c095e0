package io.ladle.row;

/** Why a run failed, for monitors and workflows. An id is public once it is released, and keeps its meaning. */
public enum ErrorCode {
    USAGE("usage"),
    FAILURE("failure"),
    TEMPORARY("temporary"),

    DATASET_FILE_MISSING("dataset-file-missing"),
    DATASET_FILE_CHANGED("dataset-file-changed"),
    DATASET_BUSY("dataset-busy"),
    DATASET_UNREADABLE("dataset-unreadable"),
    SCHEMA_MISMATCH("schema-mismatch"),
    MERGE_BASE_MISSING("merge-base-missing"),
    TARGET_EXISTS("target-exists"),
    TARGET_UNSAFE("target-unsafe"),
    INPUT_MISSING("input-missing"),
    INPUT_EMPTY("input-empty"),
    RUN_ID_REUSED("run-id-reused"),
    SUPERSEDED("superseded"),
    COMMIT_BLOCKED("commit-blocked"),
    STATE_MISMATCH("state-mismatch"),
    STORE_UNSUPPORTED("store-unsupported"),
    RECORD_DAMAGED("record-damaged"),
    RECORD_TOO_NEW("record-too-new");

    private final String id;

    ErrorCode(String id) {
        this.id = id;
    }

    public String id() {
        return id;
    }
}
