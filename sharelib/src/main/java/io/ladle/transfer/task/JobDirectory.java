package io.ladle.transfer.task;

import io.ladle.store.Digests;
import io.ladle.store.Volume;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.mapreduce.MRJobConfig;

/**
 * Where a job's {@link AttemptResults} lies. A driver that is killed leaves it behind, for a later job to remove.
 *
 * @param work what the name starts with, which is the same for every attempt at one piece of work
 */
record JobDirectory(Volume home, String work, Path path) {
    private static final Duration LONGEST_JOB = Duration.ofDays(30);

    static JobDirectory create(String work, Configuration conf) throws IOException {
        Volume home = Volume.of(new Path("."), conf);
        Path path = home.fileSystem().makeQualified(new Path(".ladle/jobs", work + "_" + Digests.unique()));
        // Results can quote rows, and the driver trusts them, so they are private whatever the cluster's umask.
        home.fileSystem().mkdirs(path, new FsPermission("700"));
        return new JobDirectory(home, work, path);
    }

    /**
     * Removes what was left for the same work, or long ago. That includes Hadoop's own files for those jobs, which it
     * keeps when YARN kills one. So each directory names its job, by an empty hidden file.
     *
     * @param submitted the configuration of this directory's job
     */
    void replaceEarlierOnes(Configuration submitted) throws IOException {
        Path hadoops = new Path(submitted.get(MRJobConfig.MAPREDUCE_JOB_DIR));
        home.write(new Path(path, "_" + hadoops.getName()), new byte[0]);
        long cutoff = Instant.now().minus(LONGEST_JOB).toEpochMilli();
        for (FileStatus other : home.list(path.getParent())) {
            boolean dead = other.getPath().getName().startsWith(work) || home.lastWritten(other) < cutoff;
            if (dead && !other.getPath().equals(path)) {
                for (FileStatus file : home.list(other.getPath())) {
                    String name = file.getPath().getName();
                    if (name.startsWith("_job_")) {
                        Volume.of(hadoops, submitted).delete(new Path(hadoops.getParent(), name.substring(1)));
                    }
                }
                home.delete(other.getPath());
            }
        }
    }

    void delete() throws IOException {
        home.delete(path);
    }
}
