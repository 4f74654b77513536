package boyi;

/** In place of {@link java.lang.Runtime}. A method that is missing here fails the warm run. */
public final class Runtime {
    private static final Runtime INSTANCE = new Runtime();
    private static final java.lang.Runtime REAL = java.lang.Runtime.getRuntime();

    public static Runtime getRuntime() {
        return INSTANCE;
    }

    public void exit(int code) {
        throw Run.leave(code, true);
    }

    public void halt(int code) {
        throw Run.leave(code, false);
    }

    public void addShutdownHook(Thread hook) {
        Run.addShutdownHook(hook);
    }

    public int availableProcessors() {
        return REAL.availableProcessors();
    }

    public long freeMemory() {
        return REAL.freeMemory();
    }

    public long maxMemory() {
        return REAL.maxMemory();
    }

    public long totalMemory() {
        return REAL.totalMemory();
    }

    public void gc() {
        REAL.gc();
    }
}
