package io.ladle.format;

import java.io.IOException;

/** Hears of each record that a reader leaves out. It ends the read by throwing. */
public interface BadRecords {
    /**
     * @param position what the row would have carried
     * @param column the name of the column at fault; empty when it is the record as a whole
     * @param reason whole sentences with the value, what is wrong with it, and the remedy
     */
    void report(long position, String column, String reason) throws IOException;
}
