package io.ladle.transfer.exporting.stage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ladle.database.Database;
import io.ladle.database.ReceiptTable;
import io.ladle.database.Refusal;
import io.ladle.database.Table;
import io.ladle.database.TableName;
import io.ladle.row.ErrorCode;
import io.ladle.row.TransientException;
import io.ladle.store.Json;
import io.ladle.transfer.exporting.load.FileTally;
import io.ladle.transfer.exporting.load.Loaded;
import io.ladle.transfer.exporting.load.Reject;
import io.ladle.transfer.task.Task;
import io.ladle.transfer.task.TaskContext;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Loads the user's staging table, which all tasks share, in one transaction. Its counts go into the receipt table in that
 * transaction, so an attempt that follows a committed one adds nothing. Without a receipt table, the recount at publishing
 * catches the doubled rows. They replace an entry that the driver made, so an attempt that outlives its run adds nothing
 * either.
 *
 * @param job tells this job's entries from those of an earlier one
 */
public record UserTableTask(Share share, TableName target, Table table, String job) implements Task<Staged> {

    private static final int VERSION = 1;
    private static final long EXPECTED = ReceiptTable.ABSENT + 1;

    /** Lets so many tasks of a job commit, until the table's entries are forgotten. Inside the open transaction. */
    public static void expect(ReceiptTable receiptTable, TableName table, String job, int tasks) throws SQLException {
        for (int index = 0; index < tasks; index++) {
            receiptTable.swap(
                    key(table, job, index), ReceiptTable.ABSENT, new String(Json.bytes(Json.document(VERSION)), UTF_8));
        }
    }

    private static String key(TableName table, String job, int index) {
        return StageName.ofUserTable(table).keyPrefix() + "task-" + job + "-" + index;
    }

    @Override
    public Staged run(TaskContext context) throws IOException {
        return new Staged(table.name(), context.connector().use(database -> load(context, database)));
    }

    private Loaded load(TaskContext context, Database database) throws IOException, SQLException {
        ReceiptTable receiptTable = database.publisher().receiptTable(target);
        boolean recorded = receiptTable.isUsable();
        Optional<Loaded> earlier = recorded ? committed(receiptTable) : Optional.empty();
        if (earlier.isPresent()) {
            // Hadoop drops the counters of the attempt that committed them.
            context.count(earlier.get().read());
            return earlier.get();
        }
        Loaded loaded = share.load(context, database, table);
        if (recorded && !receiptTable.swap(key(table.name(), job, share.index()), EXPECTED, toJson(loaded))) {
            database.connection().rollback();
            return committed(receiptTable).orElseThrow();
        }
        database.connection().commit();
        return loaded;
    }

    /** What another attempt at this task has loaded. */
    private Optional<Loaded> committed(ReceiptTable receiptTable) throws IOException, SQLException {
        String key = key(table.name(), job, share.index());
        ReceiptTable.Entry entry = receiptTable
                .read(key)
                .orElseThrow(() -> new TransientException(
                        ErrorCode.SUPERSEDED, "The run that started this task no longer owns " + table.name() + "."));
        return entry.revision() == EXPECTED
                ? Optional.empty()
                : Optional.of(Json.parse(
                        entry.document().getBytes(UTF_8), "The entry " + key, VERSION, UserTableTask::fromJson));
    }

    private static String toJson(Loaded loaded) {
        ObjectNode json = Json.document(VERSION).put("written", loaded.written());
        ArrayNode files = json.putArray("files");
        loaded.records()
                .forEach((index, tally) -> files.addObject()
                        .put("index", index)
                        .put("records", tally.records())
                        .put("checksum", tally.checksum()));
        ArrayNode rejects = json.putArray("rejects");
        for (Reject reject : loaded.rejects()) {
            rejects.addObject()
                    .put("ordinal", reject.ordinal())
                    .put("duplicate", reject.refusal().cause() == Refusal.Cause.DUPLICATE_KEY)
                    .put("column", reject.refusal().column())
                    .put("reason", reject.refusal().reason());
        }
        return new String(Json.bytes(json), UTF_8);
    }

    private static Loaded fromJson(JsonNode json) {
        Map<Integer, FileTally> records = new HashMap<>();
        json.required("files")
                .forEach(file ->
                        records.put((int) Json.number(file, "index"), new FileTally(Json.number(file, "records"), (int)
                                Json.number(file, "checksum"))));
        List<Reject> rejects = new ArrayList<>();
        for (JsonNode reject : json.required("rejects")) {
            Refusal.Cause cause = Json.flag(reject, "duplicate") ? Refusal.Cause.DUPLICATE_KEY : Refusal.Cause.OTHER;
            rejects.add(new Reject(
                    Json.number(reject, "ordinal"),
                    new Refusal(cause, Json.text(reject, "column"), Json.text(reject, "reason"))));
        }
        return new Loaded(Json.number(json, "written"), records, rejects, 0, "");
    }
}
