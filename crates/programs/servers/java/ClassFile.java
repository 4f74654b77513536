package boyi;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/**
 * One of the program's classes, edited to run many times in one JVM. Only constants and flags
 * change, never code. The layout is that of chapter 4 of the JVM specification.
 */
final class ClassFile {
    /** What the main class's static initialiser is called, so that it can be run again. */
    static final String INITIALISER = "boyi$initialise";

    private static final int TEXT = 1, LONG = 5, DOUBLE = 6, CLASS = 7, FIELD = 9, METHOD = 10;
    private static final int ENUM_FLAG = 0x4000;
    /** For each tag of a constant, how many bytes follow the tag. A TEXT's characters are extra. */
    private static final int[] SIZES = {
        0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2,
    };
    /** Classes whose effects would outlast a run, or that see the age of the JVM. */
    private static final String[] LASTING = {
        "java/lang/Process", "java/lang/management/", "java/util/logging/", "sun/misc/Signal",
    };

    final byte[] bytes;
    /** Whether it has static state that only a new class loader resets. */
    boolean keepsState;
    boolean hasRenamedInitialiser, reachesTheProcess;

    private final ByteBuffer file;
    /** Where each constant starts; 0 for an index that is not used. */
    private final int[] starts;

    ClassFile(byte[] original, boolean isMain) {
        file = ByteBuffer.wrap(original);
        starts = new int[number(8)];
        int end = 10;
        for (int index = 1; index < starts.length; index++) {
            int tag = original[end];
            starts[index] = end;
            end += 1 + SIZES[tag] + (tag == TEXT ? number(end + 1) : 0);
            index += tag == LONG || tag == DOUBLE ? 1 : 0;
        }
        boolean isReset = isMain && (number(end) & (Modifier.INTERFACE | ENUM_FLAG)) == 0;
        editFields(end + 8 + 2 * number(end + 6), isReset);

        // Two constants are added: the name of `Run`, and that class.
        ByteArrayOutputStream edited = new ByteArrayOutputStream();
        edited.write(original, 0, 8);
        write(edited, starts.length + 2);
        for (int index = 1; index < starts.length; index++) {
            int start = starts[index];
            if (start > 0 && original[start] == TEXT) {
                writeText(edited, editedText(text(index), isReset));
            } else if (start > 0) {
                if (isRedirected(start)) {
                    file.putShort(start + 1, (short) (starts.length + 1));
                }
                edited.write(original, start, 1 + SIZES[original[start]]);
            }
        }
        writeText(edited, "boyi/Run");
        edited.write(CLASS);
        write(edited, starts.length);
        edited.write(original, end, original.length - end);
        bytes = edited.toByteArray();
    }

    /**
     * Sets {@code keepsState} if a static field cannot be reset between runs. If {@code isReset},
     * also drops {@code final} from the static fields, so that each run can initialise them again.
     */
    private void editFields(int table, boolean isReset) {
        int at = table + 2;
        for (int left = number(table); left > 0; left--) {
            int start = at, flags = number(at);
            boolean hasValue = false;
            at += 8;
            for (int attributes = number(start + 6); attributes > 0; attributes--) {
                hasValue |= text(number(at)).equals("ConstantValue");
                at += 6 + file.getInt(at + 2);
            }
            if (!Modifier.isStatic(flags) || hasValue && Modifier.isFinal(flags)) {
                continue;
            }
            if (isReset) {
                file.putShort(start, (short) (flags & ~Modifier.FINAL));
            }
            keepsState |= !isReset || hasValue;
        }
    }

    private String editedText(String text, boolean isReset) {
        for (String prefix : LASTING) {
            reachesTheProcess |= text.startsWith(prefix);
        }
        if (text.equals("<clinit>")) {
            keepsState |= !isReset;
            hasRenamedInitialiser = isReset;
            return isReset ? INITIALISER : text;
        }
        return text.equals("java/lang/Runtime")
                ? "boyi/Runtime"
                : text.replace("Ljava/lang/Runtime;", "Lboyi/Runtime;");
    }

    private boolean isRedirected(int start) {
        int tag = file.get(start);
        if (tag != FIELD && tag != METHOD) {
            return false;
        }
        String owner = text(number(starts[number(start + 1)] + 1));
        String name = text(number(starts[number(start + 3)] + 1));
        return tag == FIELD
                ? owner.equals("java/io/FileDescriptor")
                : owner.equals("java/lang/System") && name.equals("exit")
                        || owner.equals("java/lang/IO") && name.equals("readln");
    }

    private int number(int at) {
        return file.getShort(at) & 0xffff;
    }

    /** The text constant at {@code index}, read as Latin-1 so that it is written back unchanged. */
    private String text(int index) {
        int start = starts[index];
        return new String(file.array(), start + 3, number(start + 1), StandardCharsets.ISO_8859_1);
    }

    private static void write(ByteArrayOutputStream to, int number) {
        to.write(number >> 8);
        to.write(number);
    }

    private static void writeText(ByteArrayOutputStream to, String text) {
        to.write(TEXT);
        write(to, text.length());
        to.write(text.getBytes(StandardCharsets.ISO_8859_1), 0, text.length());
    }
}
