package boyi;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The server for the JVM, which cannot fork: it runs one input after another in its main thread.
 * {@code process/src/server.rs} has the protocol. The argument is the class to start.
 */
public final class Server {
    private static final int REWIND = 'r';
    private static final int FINISHED = 0, FAILED = 1, UNSUPPORTED = 2, FINISHED_LAST = 3;

    public static void main(String[] args) throws IOException {
        InputStream requests = new FileInputStream(System.getenv("BOYI_WARM_REQUESTS"));
        OutputStream replies = new FileOutputStream(System.getenv("BOYI_WARM_REPLIES"));
        Program program = new Program(args[0]);
        Threads threads = new Threads();
        Settings settings = new Settings();
        reply(replies, REWIND);
        while (requests.read() >= 0) {
            reply(replies, run(program, threads, settings));
        }
        java.lang.Runtime.getRuntime().halt(1);
    }

    private static int run(Program program, Threads threads, Settings settings) throws IOException {
        Run run = Run.begin(threads);
        boolean threw = false;
        try {
            program.start();
        } catch (Throwable thrown) {
            threw = !run.hasExited();
        }
        boolean endedWell = run.end() && !threw;
        if (threads.abandonOthers()) {
            program.forget();
        }
        settings.restore();
        if (program.isUnsupported()) {
            return UNSUPPORTED;
        }
        return !endedWell ? FAILED : threads.areInTheWay() ? FINISHED_LAST : FINISHED;
    }

    /** The reply gives no peak memory, since the heap has the same bound as in a fresh run. */
    private static void reply(OutputStream replies, int code) throws IOException {
        replies.write(ByteBuffer.allocate(8).order(ByteOrder.nativeOrder()).putInt(code).array());
    }
}
