CREATE MEMORY TABLE "PUBLIC"."COPY"(
    "ID" INTEGER,
    "ITEM" CHARACTER VARYING(20),
    "CHANGED" TIMESTAMP(0)
);
INSERT INTO "PUBLIC"."COPY" VALUES
(1, 'item 1', TIMESTAMP '2024-01-02 00:00:00'),
(2, 'item 2', TIMESTAMP '2024-01-03 00:00:00');
CREATE MEMORY TABLE "PUBLIC"."LADLE_RECEIPTS"(
    "ENTRY_KEY" CHARACTER VARYING(100) NOT NULL,
    "REVISION" BIGINT NOT NULL,
    "DOCUMENT" CHARACTER LARGE OBJECT NOT NULL
);
ALTER TABLE "PUBLIC"."LADLE_RECEIPTS" ADD CONSTRAINT "PUBLIC"."CONSTRAINT_B" PRIMARY KEY("ENTRY_KEY");
INSERT INTO "PUBLIC"."LADLE_RECEIPTS" VALUES
('receipt/0cf67fc72b3c86c7/dc26bc50abf8ce9c', 1, U&'{\000a  "version" : 1,\000a  "runId" : "load",\000a  "attemptGroup" : "",\000a  "target" : "PUBLIC.COPY",\000a  "input" : "disk:/orders",\000a  "fingerprint" : "9a0c0b1f038e308b",\000a  "time" : "2027-01-04T05:44:03.794072230Z",\000a  "rows" : 2,\000a  "read" : 2,\000a  "inserted" : 2,\000a  "updated" : 0,\000a  "unmatched" : 0,\000a  "duplicates" : 0,\000a  "rejected" : 0,\000a  "rejectDir" : ""\000a}\000a');
