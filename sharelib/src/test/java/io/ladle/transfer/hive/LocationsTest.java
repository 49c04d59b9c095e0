package io.ladle.transfer.hive;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hadoop.fs.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocationsTest {
    @ParameterizedTest
    @CsvSource({
        "s3a://one/t, s3a://two/t, false",
        "s3a://one/t, s3a://one/t/, true",
        "abfs://a@account/t, abfs://b@account/t, false",
        "hdfs://127.0.0.1:8020/t, hdfs://127.0.0.2:8020/t, false",
        "hdfs://127.0.0.1:8020/t, hdfs://127.0.0.1:9000/t, false",
        "hdfs://localhost/t, hdfs://127.0.0.1:8020/t, true",
        "hdfs:///t, hdfs://127.0.0.1/t, true",
        "hdfs://127.0.0.1/t, hdfs://127.0.0.1/u, false"
    })
    void aLocationIncludesItsBucketOrItsCluster(String one, String other, boolean same) {
        assertThat(Locations.areSame(new Path(one), new Path(other))).isEqualTo(same);
    }
}
