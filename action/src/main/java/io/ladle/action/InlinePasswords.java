package io.ladle.action;

import java.util.List;
import java.util.regex.Pattern;

/** Finds a password in an action. Oozie shows an action's XML, unmasked, to everyone who can see the job. */
final class InlinePasswords {
    static final String REMEDY =
            "This action holds a password, and Oozie shows actions to everyone who can see the job."
                    + " Take it out, use <password-file> or <password-alias>, and change the password.";

    private static final Pattern FLAG =
            Pattern.compile("--?(meta-)?password([=\\s].*)?|(-D[^=]*|ladle\\.)(?i:password)=.+", Pattern.DOTALL);
    private static final Pattern URL = Pattern.compile("(--[a-z-]+=)?jdbc:.*", Pattern.DOTALL);
    private static final Pattern URL_PASSWORD = Pattern.compile(
            "(?i)[?&;:(,]\\s*[\\w.]*(password\\d?|pwd)\\s*=\\s*[^&;\\s]" // a property
                    + "|//[^/?;:@]*:[^/?;@]+@" // user:password@host
                    + "|jdbc:oracle:\\w+:[^/@]+/[^@]+@"); // user/password@host

    private InlinePasswords() {}

    static boolean occurIn(List<Setting> command) {
        return command.stream().anyMatch(InlinePasswords::occurIn);
    }

    private static boolean occurIn(Setting setting) {
        return setting.name.equals("ladle.password")
                || (setting.name.equals("arg") && FLAG.matcher(setting.value).matches())
                || (URL.matcher(setting.value).matches()
                        && URL_PASSWORD.matcher(setting.value).find());
    }
}
