package io.ladle.store;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.hadoop.fs.BBPartHandle;
import org.apache.hadoop.fs.BBUploadHandle;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.MultipartUploader;
import org.apache.hadoop.fs.PartHandle;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UploadHandle;
import org.apache.hadoop.util.functional.FutureIO;

/** An object store's multipart uploads. The connector makes the requests, so its encryption and its retries apply. */
public final class Uploads {
    private final FileSystem fileSystem;

    public Uploads(FileSystem fileSystem) {
        this.fileSystem = fileSystem;
    }

    /** False for S3 with client-side encryption, and for every connector before Hadoop 3.3.1. */
    public static boolean areSupported(FileSystem fileSystem, Path path) throws IOException {
        try {
            // HDFS imitates uploads by concatenating files, which anyone can see meanwhile.
            return fileSystem.hasPathCapability(path, CommonPathCapabilities.FS_MULTIPART_UPLOADER)
                    && !fileSystem.hasPathCapability(path, CommonPathCapabilities.FS_CONCAT)
                    && fileSystem.getConf().getBoolean("fs.s3a.multipart.uploads.enabled", true);
        } catch (NoSuchMethodError e) {
            return false;
        }
    }

    public UploadStream start(Path path) throws IOException {
        return start(path, PartBuffer::forPart);
    }

    UploadStream start(Path path, PartBuffer.Supply buffers) throws IOException {
        Path file = fileSystem.makeQualified(path);
        try (MultipartUploader uploader = uploader(file)) {
            UploadHandle handle = FutureIO.awaitFuture(uploader.startUpload(file));
            return new UploadStream(this, new Upload(file, encode(handle.toByteArray()), List.of()), buffers);
        }
    }

    /**
     * Makes the file appear, in place of any that has its name.
     *
     * @return false if the store no longer knows the upload. Only the file's presence then tells whether it was
     *     completed or aborted: this very call may have completed it, with a request whose answer was lost and which
     *     the connector repeated. Nor does true mean that this call was the first, since S3 may confirm a repetition.
     */
    public boolean complete(Upload upload) throws IOException {
        Map<Integer, PartHandle> parts = new HashMap<>();
        for (String part : upload.parts()) {
            parts.put(parts.size() + 1, BBPartHandle.from(decode(part)));
        }
        try (MultipartUploader uploader = uploader(upload.path())) {
            FutureIO.awaitFuture(uploader.complete(handle(upload), upload.path(), parts));
            return true;
        } catch (IOException e) {
            if (isUnknownUpload(e)) {
                return false;
            }
            throw e;
        }
    }

    /** Discards the parts, so that the upload can never be completed. A file that it already became stays. */
    public void abort(Upload upload) throws IOException {
        try (MultipartUploader uploader = uploader(upload.path())) {
            FutureIO.awaitFuture(uploader.abort(handle(upload), upload.path()));
        } catch (IOException e) {
            if (!isUnknownUpload(e)) {
                throw e;
            }
        }
    }

    /** Hadoop 3.4.2 replaced {@code putPart} by one that is also told whether the part is the last. */
    @SuppressWarnings("unchecked")
    Future<PartHandle> send(Upload upload, int number, boolean last, InputStream content, long length)
            throws IOException {
        Method putPart = Arrays.stream(MultipartUploader.class.getMethods())
                .filter(method -> method.getName().equals("putPart"))
                .findFirst()
                .orElseThrow();
        Object[] arguments = putPart.getParameterCount() == 5
                ? new Object[] {handle(upload), number, upload.path(), content, length}
                : new Object[] {handle(upload), number, last, upload.path(), content, length};
        // A store's uploader holds nothing that the request needs, so it can be closed while the request runs.
        try (MultipartUploader uploader = uploader(upload.path())) {
            return (Future<PartHandle>) putPart.invoke(uploader, arguments);
        } catch (InvocationTargetException | IllegalAccessException e) {
            throw new IOException("Could not upload part " + number + " of " + upload.path(), e);
        }
    }

    static String encode(byte[] handle) {
        return Base64.getEncoder().encodeToString(handle);
    }

    /** S3 answers a completion with 200 before it knows the outcome, so the error can also come without its 404. */
    private static boolean isUnknownUpload(IOException e) {
        return e instanceof FileNotFoundException
                || String.valueOf(e.getMessage()).contains(":NoSuchUpload");
    }

    private MultipartUploader uploader(Path file) throws IOException {
        return fileSystem.createMultipartUploader(file).build();
    }

    private static UploadHandle handle(Upload upload) {
        return BBUploadHandle.from(decode(upload.id()));
    }

    private static ByteBuffer decode(String handle) {
        return ByteBuffer.wrap(Base64.getDecoder().decode(handle));
    }
}
