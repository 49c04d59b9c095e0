package io.ladle.format.parquet;

import io.ladle.format.typed.ByteSink;
import io.ladle.row.RowBatch;
import org.apache.parquet.format.Statistics;

/** Encodes the values of one column chunk, a batch at a time, and keeps their least and greatest. */
interface ValueEncoder {
    /** Takes the column's values that are not NULL, for one of the next two methods, and returns how many they are. */
    int gather(RowBatch batch, int column);

    void writePlain(int count, ByteSink out);

    void writeIndexes(int count, Dictionary dictionary, char[] indexes, int at);

    /** Sets the least and the greatest value, if they are known. */
    void describe(Statistics statistics);
}
