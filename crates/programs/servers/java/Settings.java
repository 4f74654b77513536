package boyi;

import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;

/** What a program can set in the JDK itself, as it stood at the start. */
final class Settings {
    private final Locale locale = Locale.getDefault();
    private final TimeZone zone = TimeZone.getDefault();
    private final Properties properties = (Properties) System.getProperties().clone();

    void restore() {
        Locale.setDefault(locale);
        TimeZone.setDefault(zone);
        Thread.setDefaultUncaughtExceptionHandler(null);
        Thread.currentThread().setUncaughtExceptionHandler(null);
        if (!properties.equals(System.getProperties())) {
            System.setProperties((Properties) properties.clone());
        }
    }
}
