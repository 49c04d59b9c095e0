package io.ladle.format.parquet;

import io.ladle.format.typed.ByteSink;
import io.ladle.format.typed.UnreadableException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.io.IOUtils;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/** Reads, checks and expands the pages of one column chunk, in turn. */
final class PageReader {
    /** What the columns of one reader share. */
    record Shared(FSDataInputStream file, int bufferBytes, PageCodec codec, ByteSink compressed) {}

    private final Shared shared;
    private final CompressionCodec codec;
    private final Chunk chunk;
    private final InputStream in;

    PageReader(Shared shared, ColumnMetaData metadata) {
        this.shared = shared;
        codec = metadata.getCodec();
        chunk = new Chunk(start(metadata));
        in = new BufferedInputStream(
                chunk, (int) Math.min(shared.bufferBytes(), metadata.getTotal_compressed_size() + 1));
    }

    /** Some writers set the dictionary's offset to zero when there is none, or leave it out when there is one. */
    static long start(ColumnMetaData chunk) {
        long dictionary = chunk.getDictionary_page_offset();
        long data = chunk.getData_page_offset();
        return dictionary > 0 && (dictionary < data || data == 0) ? dictionary : data;
    }

    PageHeader header() throws IOException {
        try {
            return Util.readPageHeader(in);
        } catch (IOException e) {
            if (chunk.failed) {
                throw e;
            }
            throw new UnreadableException("the header of a page is damaged.");
        }
    }

    /** Replaces the contents of {@code out} with the page whose header was just read. */
    void expand(PageHeader header, ByteSink out) throws IOException {
        int length = header.getCompressed_page_size();
        byte[] stored = shared.compressed().room(length);
        IOUtils.readFully(in, stored, 0, length);
        if (header.isSetCrc() && header.getCrc() != PageSealer.checksum(stored, length)) {
            throw new UnreadableException("a page does not match its checksum.");
        }
        int levels = 0;
        CompressionCodec used = codec;
        if (header.isSetData_page_header_v2()) {
            DataPageHeaderV2 page = header.getData_page_header_v2();
            levels = page.getRepetition_levels_byte_length() + page.getDefinition_levels_byte_length();
            used = page.isSetIs_compressed() && !page.isIs_compressed() ? CompressionCodec.UNCOMPRESSED : codec;
        }
        out.clear();
        out.write(stored, 0, levels);
        shared.codec().expand(used, stored, levels, length - levels, header.getUncompressed_page_size() - levels, out);
    }

    /** The file from an offset on. It has no end of its own, since early writers understated the size of a chunk. */
    private final class Chunk extends InputStream {
        private long position;
        private boolean failed;

        Chunk(long start) {
            position = start;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            failed = true;
            int count = shared.file().read(position, bytes, offset, length);
            failed = false;
            position += Math.max(0, count);
            return count;
        }
    }
}
