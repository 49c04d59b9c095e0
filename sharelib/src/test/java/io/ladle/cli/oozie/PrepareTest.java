package io.ladle.cli.oozie;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hadoop.fs.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrepareTest {
    private static final Path DIRECTORY = new Path("hdfs://nn/data/employee");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hdfs://nn/data/employee          | true  | true
            hdfs://nn:8020/data//employee/   | true  | true
            hdfs://nn/data                   | true  | true
            hdfs://nn/                       | true  | true
            hdfs://nn/data/other/../employee | true  | true
            hdfs://nn/d*/{employee,other}    | true  | true
            hdfs://nn/data/employee/*        | true  | true
            hdfs://nn/data/employee/chunk=*/ | true  | true
            hdfs://nn/data/employee/*/part-* | true  | true
            hdfs://nn/data/employee/chunk=3  | false | true
            hdfs://nn/data/employee_old      | false | false
            hdfs://nn/data/*.tmp             | false | false
            s3a://nn/data/employee           | false | false
            """)
    void aDeleteIsJudgedByWhatItsPatternCanMatch(String pattern, boolean coversTarget, boolean touchesState) {
        assertThat(Prepare.coversTarget(new Path(pattern), DIRECTORY)).isEqualTo(coversTarget);
        assertThat(Prepare.overlaps(new Path(pattern), DIRECTORY)).isEqualTo(touchesState);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            s3://lake/data                          | s3a://lake/data/t                       | true
            s3a://other/data                        | s3a://lake/data/t                       | false
            gs://lake/data                          | s3a://lake/data/t                       | false
            wasbs://c@lake.blob.core.windows.net/t  | abfs://c@lake.dfs.core.windows.net/t    | true
            abfs://c@other.dfs.core.windows.net/t   | abfs://c@lake.dfs.core.windows.net/t    | false
            """)
    void aBucketIsTheSameByEverySchemeOfItsStore(String pattern, String target, boolean covers) {
        assertThat(Prepare.coversTarget(new Path(pattern), new Path(target))).isEqualTo(covers);
    }
}
