package boyi;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;

/** One run's streams and its exit. {@link ClassFile} points the program at the public members. */
public final class Run {
    /**
     * The program gets these in place of {@code FileDescriptor.in}, {@code out} and {@code err}.
     * If it closed the real ones, they would stay closed for every later run.
     */
    public static FileDescriptor in, out, err;

    private static volatile Run current;

    private final Threads threads;
    // Opened anew, so the input is read from its start.
    private final FileInputStream input = new FileInputStream("/proc/self/fd/0");
    private final FileOutputStream output = new FileOutputStream("/proc/self/fd/1", true);
    private final FileOutputStream errors = new FileOutputStream("/dev/null", true);
    private final List<Thread> shutdownHooks = new ArrayList<>();
    private BufferedReader lines;
    private volatile Integer exitCode;

    private Run(Threads threads) throws IOException {
        this.threads = threads;
        in = input.getFD();
        out = output.getFD();
        err = errors.getFD();
        System.setIn(new BufferedInputStream(input));
        System.setOut(printing(output));
        System.setErr(printing(errors));
    }

    private static PrintStream printing(OutputStream file) {
        return new PrintStream(new BufferedOutputStream(file, 128), true);
    }

    static Run begin(Threads threads) throws IOException {
        return current = new Run(threads);
    }

    /** In place of {@link System#exit}. */
    public static void exit(int code) {
        throw leave(code, true);
    }

    /** In place of {@code IO.readln} of Java 25, which keeps one reader for the life of the JVM. */
    public static String readln() throws IOException {
        Run run = current;
        if (run.lines == null) {
            run.lines = new BufferedReader(new InputStreamReader(System.in));
        }
        return run.lines.readLine();
    }

    public static String readln(String prompt) throws IOException {
        System.out.print(prompt);
        return readln();
    }

    /**
     * Ends the run as {@code System.exit} would, and returns an error for the caller to throw. The
     * output is closed first, so that no {@code catch} or {@code finally} can add to it.
     */
    static Error leave(int code, boolean runsHooks) {
        Run run = current;
        if (!run.threads.isAbandoned(Thread.currentThread()) && run.shutDown(code, runsHooks)) {
            run.threads.interruptMain();
        }
        return new Exit();
    }

    static void addShutdownHook(Thread hook) {
        current.shutdownHooks.add(hook);
    }

    boolean hasExited() {
        return exitCode != null;
    }

    /** Waits as the JVM does after {@code main}, and says whether the exit code is 0. */
    boolean end() {
        threads.joinWhile(this);
        shutDown(0, true);
        return (exitCode & 0xff) == 0;
    }

    /** Records the exit code and closes the run's streams. False if the run has ended already. */
    private synchronized boolean shutDown(int code, boolean runsHooks) {
        if (hasExited()) {
            return false;
        }
        exitCode = code;
        try {
            if (runsHooks) {
                for (Thread hook : shutdownHooks) {
                    hook.start();
                    hook.join();
                }
            }
            // This also closes the program's streams on the same descriptors, and flushes none.
            output.close();
            errors.close();
            input.close();
        } catch (IOException | InterruptedException failure) {
            exitCode = 1;
        }
        return true;
    }

    /** Unwinds the thread that asked to exit. */
    @SuppressWarnings("serial")
    private static final class Exit extends Error {
        Exit() {
            super(null, null, false, false);
        }
    }
}
