package boyi;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;

/** The threads that programs start. The JVM cannot kill one, so any left over is abandoned. */
final class Threads {
    /** Past this many, the server is replaced: each holds a stack and the program's classes. */
    private static final int MOST_ABANDONED = 256;
    /** How long a thread gets to end or to fall asleep once its run is over. */
    private static final int GRACE_MILLIS = 50;

    private final Thread main = Thread.currentThread();
    private final Set<Thread> abandoned = new HashSet<>();

    /** Waits for the threads that would keep a JVM alive, until the program exits. */
    void joinWhile(Run run) {
        for (boolean waited = true; waited && !run.hasExited(); ) {
            waited = false;
            for (Thread thread : ofThisRun()) {
                if (!thread.isDaemon() && !run.hasExited()) {
                    join(thread, 0);
                    waited = true;
                }
            }
        }
    }

    /** Wakes the main thread, which may be waiting to join the thread that called {@code exit}. */
    void interruptMain() {
        if (Thread.currentThread() != main) {
            main.interrupt();
        }
    }

    /**
     * Interrupts the threads that this run started, and abandons those that do not end. Returns
     * whether there were any such, since they could still change the program's static fields.
     */
    boolean abandonOthers() {
        boolean any = false;
        Thread.interrupted();
        for (Thread thread : ofThisRun()) {
            thread.interrupt();
            for (int waited = 0; waited < GRACE_MILLIS; waited++) {
                join(thread, 1);
                if (thread.getState() != Thread.State.RUNNABLE) {
                    break;
                }
            }
            if (thread.isAlive()) {
                synchronized (this) {
                    any |= abandoned.add(thread);
                }
            }
        }
        Thread.interrupted();
        return any;
    }

    synchronized boolean isAbandoned(Thread thread) {
        return abandoned.contains(thread);
    }

    /** Whether abandoned threads still compute, or have grown too many. */
    synchronized boolean areInTheWay() {
        for (Thread thread : abandoned) {
            if (thread.getState() == Thread.State.RUNNABLE) {
                return true;
            }
        }
        return abandoned.size() > MOST_ABANDONED;
    }

    private List<Thread> ofThisRun() {
        ThreadGroup group = main.getThreadGroup();
        Thread[] all = new Thread[2 * group.activeCount() + 8];
        List<Thread> found = new ArrayList<>();
        for (Thread thread : Arrays.copyOf(all, group.enumerate(all))) {
            if (thread != main && !isAbandoned(thread) && !servesParallelStreams(thread)) {
                found.add(thread);
            }
        }
        return found;
    }

    private static boolean servesParallelStreams(Thread thread) {
        return thread instanceof ForkJoinWorkerThread
                && ((ForkJoinWorkerThread) thread).getPool() == ForkJoinPool.commonPool();
    }

    private static void join(Thread thread, int millis) {
        try {
            thread.join(millis);
        } catch (InterruptedException exited) {
            // `interruptMain` woke this thread. The caller's loop checks whether to keep waiting.
        }
    }
}
