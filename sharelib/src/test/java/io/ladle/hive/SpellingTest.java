package io.ladle.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.format.FileSettings;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SpellingTest {
    @Test
    void anyPartitionValueIsOneNameAndComesBack() {
        Random random = new Random(7);
        for (int round = 0; round < 2000; round++) {
            StringBuilder value = new StringBuilder();
            random.ints(1 + random.nextInt(8), 0, round % 2 == 0 ? 64 : 300).forEach(value::appendCodePoint);
            String level = PartitionNames.level("Key", value.toString());

            assertThat(level).doesNotContain("/", ":");
            assertThat(PartitionNames.parse(level)).isEqualTo(Map.of("key", value.toString()));
        }
    }

    @Test
    void aStanzaGivesTheDelimitersThePlaceAndTheProperties() {
        Stanza stanza = Stanza.parse("""
                ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' ESCAPED BY '\\\\' NULL DEFINED AS ''
                stored as TextFile LOCATION "/data/a b" TBLPROPERTIES ('a'='(1)', "b" = 'it\\'s');
                """, FileSettings.of("text"));

        assertThat(stanza.settings().options())
                .isEqualTo(Map.of("fields-terminated-by", "\t", "escaped-by", "\\", "null-string", ""));
        assertThat(stanza.location()).isEqualTo("/data/a b");
        assertThat(stanza.properties()).isEqualTo(Map.of("a", "(1)", "b", "it's"));
    }

    @Test
    void whatAStanzaCannotMeanIsRefusedByName() {
        assertThatThrownBy(() -> Stanza.parse("stored as rcfile", FileSettings.of("text")))
                .hasMessageContaining("but not \"stored as rcfile\"");
        assertThatThrownBy(() -> Stanza.parse("stored as orc", FileSettings.of("parquet")))
                .hasMessageContaining("different formats");
    }
}
