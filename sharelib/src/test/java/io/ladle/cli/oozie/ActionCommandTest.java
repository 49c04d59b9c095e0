package io.ladle.cli.oozie;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class ActionCommandTest {
    @Test
    void elementsBecomeFlagsAndArgsComeLast() {
        assertThat(words("tool=import&arg=--&arg=--schema&username=-a+%26%09&verbose=&json=false"))
                .containsExactly("import", "--username=-a &\t", "--verbose", "--", "--schema");
    }

    @Test
    void argsAloneAreACommandLine() {
        assertThat(words("arg=--options-file&arg=f&arg=--null-string&arg="))
                .containsExactly("--options-file", "f", "--null-string", "");
    }

    @Test
    void aSwitchTakesNoOtherValue() {
        assertThatThrownBy(() -> words("tool=import&verbose=no")).hasMessage("<verbose> must be empty, true or false.");
    }

    private static List<String> words(String encoded) {
        return ActionCommand.words(Element.decode(encoded));
    }
}
