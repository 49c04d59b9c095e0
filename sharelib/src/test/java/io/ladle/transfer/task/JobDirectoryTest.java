package io.ladle.transfer.task;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.store.Volume;
import io.ladle.testing.S3Server;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.junit.jupiter.api.Test;

/** With S3 as the default file system. */
class JobDirectoryTest {
    private final Configuration conf = S3Server.shared().conf();
    private final String bucket = S3Server.shared().newBucket();

    @Test
    void aJobCollectsItsResultsAndRemovesOnlyWhatItsOwnWorkHasLeft() throws IOException {
        conf.set("fs.defaultFS", bucket);
        submit("work", "job_1");
        JobDirectory neighbour = submit("other", "job_2");
        JobDirectory job = submit("work", "job_3");
        Volume store = job.home();
        AttemptResults<String> results = new AttemptResults<>(store, job.path());

        store.publish(new Path(job.path(), "0000_0"), TaskCodec.encode(new AttemptResult.Done(0, "rows")));
        results.collect();
        job.delete();

        assertThat(results.results()).containsExactly("rows");
        assertThat(store.list(job.path().getParent()))
                .extracting(FileStatus::getPath)
                .containsExactly(neighbour.path());
        assertThat(store.list(new Path("/staging")))
                .extracting(staged -> staged.getPath().getName())
                .containsExactly("job_2", "job_3");
    }

    private JobDirectory submit(String work, String jobId) throws IOException {
        JobDirectory directory = JobDirectory.create(work, conf);
        Path staged = new Path(bucket + "/staging", jobId);
        directory.home().write(new Path(staged, "job.xml"), new byte[1]);
        conf.set(MRJobConfig.MAPREDUCE_JOB_DIR, staged.toString());
        directory.replaceEarlierOnes(conf);
        return directory;
    }
}
