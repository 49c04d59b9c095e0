package io.ladle.action;

import java.io.UnsupportedEncodingException;
import java.net.URLEncoder;
import java.util.List;
import java.util.stream.Collectors;

/** One element of an action: a flag, an {@code arg}, or a step of {@code prepare}. */
final class Setting {
    final String name;
    final String value;

    Setting(String name, String value) {
        this.name = name;
        this.value = value;
    }

    /** Form encoding, which neither XML nor the trimming and variable expansion of Hadoop's configuration can alter. */
    static String encode(List<Setting> settings) {
        return settings.stream().map(Setting::encode).collect(Collectors.joining("&"));
    }

    private String encode() {
        try {
            return name + "=" + URLEncoder.encode(value, "UTF-8");
        } catch (UnsupportedEncodingException e) {
            throw new AssertionError(e);
        }
    }
}
