package io.ladle.format.parquet;

import io.ladle.format.typed.ByteSink;
import io.ladle.format.typed.UnreadableException;
import io.ladle.row.RowBatch;
import io.ladle.row.text.Words;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** Hands out the values of one column chunk, one for each row. It decodes a few hundred at a time. */
final class ColumnCursor {
    private static final int STRIDE = 512;

    private final SchemaElement element;
    private final ParquetColumn.Setter setter;
    private final PageReader pages;
    private final ByteSink page = new ByteSink();
    private final ByteSink dictionaryPage = new ByteSink();
    private final int[] levels = new int[STRIDE];
    private final int[] indexes = new int[STRIDE];
    private final long[] values = new long[STRIDE];
    private long[] dictionary = {};
    private @Nullable RunDecoder levelRuns;
    private @Nullable RunDecoder indexRuns;
    private @Nullable PlainValues plain;
    private byte[] bytes = {};
    private int rowsLeftInPage;
    private int rows;
    private int nextRow;
    private int nextValue;
    private boolean hasNulls;

    ColumnCursor(SchemaElement element, ParquetColumn.Setter setter, PageReader pages) {
        this.element = element;
        this.setter = setter;
        this.pages = pages;
    }

    /** Sets a column of the open row to the next value. */
    void next(RowBatch batch, int column) throws IOException {
        if (nextRow == rows) {
            decodeMore();
        }
        int row = nextRow++;
        if (hasNulls && levels[row] == 0) {
            batch.setNull(column);
            return;
        }
        long raw = values[nextValue++];
        // The two usual setters are named, so that the JIT compiler inlines them.
        if (setter == ParquetColumn.AS_IT_IS) {
            ParquetColumn.AS_IT_IS.set(batch, column, raw, bytes);
        } else if (setter == ParquetColumn.BYTES) {
            ParquetColumn.BYTES.set(batch, column, raw, bytes);
        } else {
            setter.set(batch, column, raw, bytes);
        }
    }

    private void decodeMore() throws IOException {
        while (rowsLeftInPage == 0) {
            nextPage();
        }
        rows = Math.min(STRIDE, rowsLeftInPage);
        rowsLeftInPage -= rows;
        nextRow = 0;
        nextValue = 0;
        int count = levelRuns == null ? rows : countValues(levelRuns, rows);
        hasNulls = count < rows;
        if (plain != null) {
            plain.read(values, count);
        } else if (indexRuns != null) {
            indexRuns.read(indexes, count);
            for (int index = 0; index < count; index++) {
                values[index] = dictionary[indexes[index]];
            }
        }
    }

    private int countValues(RunDecoder runs, int rowCount) {
        if (runs.skipsRepeats(1, rowCount)) {
            return rowCount;
        }
        runs.read(levels, rowCount);
        int count = 0;
        for (int row = 0; row < rowCount; row++) {
            count += levels[row];
        }
        return count;
    }

    private void nextPage() throws IOException {
        PageHeader header = pages.header();
        pages.expand(header, header.isSetDictionary_page_header() ? dictionaryPage : page);
        if (header.isSetDictionary_page_header()) {
            dictionary = new long[header.getDictionary_page_header().getNum_values()];
            new PlainValues(element, dictionaryPage.array(), 0, dictionaryPage.size())
                    .read(dictionary, dictionary.length);
        } else if (header.isSetData_page_header_v2()) {
            DataPageHeaderV2 data = header.getData_page_header_v2();
            int start = data.getRepetition_levels_byte_length();
            startPage(data.getNum_values(), data.getEncoding(), start, start + data.getDefinition_levels_byte_length());
        } else if (header.isSetData_page_header()) {
            DataPageHeader data = header.getData_page_header();
            if (isOptional() && data.getDefinition_level_encoding() != Encoding.RLE) {
                throw new UnreadableException("its NULLs are in the retired encoding BIT_PACKED.");
            }
            int end = isOptional() ? Integer.BYTES + (int) Words.get(page.array(), 0) : 0;
            startPage(data.getNum_values(), data.getEncoding(), Integer.BYTES, end);
        }
    }

    private void startPage(int rowCount, Encoding encoding, int levelsStart, int valuesStart) throws IOException {
        byte[] data = page.array();
        rowsLeftInPage = rowCount;
        levelRuns = isOptional() ? new RunDecoder(data, levelsStart, valuesStart, 1) : null;
        if (encoding == Encoding.PLAIN_DICTIONARY || encoding == Encoding.RLE_DICTIONARY) {
            indexRuns = new RunDecoder(data, valuesStart + 1, page.size(), data[valuesStart]);
            plain = null;
            bytes = dictionaryPage.array();
            return;
        }
        if (encoding == Encoding.PLAIN) {
            plain = new PlainValues(element, data, valuesStart, page.size());
        } else {
            int count = isOptional() ? countAll(new RunDecoder(data, levelsStart, valuesStart, 1)) : rowCount;
            ByteBuffer encoded = ByteBuffer.wrap(data, valuesStart, page.size() - valuesStart);
            plain = RareEncodings.decode(element, encoding, encoded, count);
        }
        bytes = plain.bytes();
    }

    private int countAll(RunDecoder runs) {
        int count = 0;
        for (int left = rowsLeftInPage; left > 0; left -= STRIDE) {
            count += countValues(runs, Math.min(STRIDE, left));
        }
        return count;
    }

    private boolean isOptional() {
        return element.getRepetition_type() == FieldRepetitionType.OPTIONAL;
    }
}
