// Reads "HABIT N" and prints 2N, unless a run can see something of the one before.
package contest.warm;

import java.io.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.IntStream;

public class Habits {
    static final BufferedReader IN = new BufferedReader(new FileReader(FileDescriptor.in));
    static final PrintWriter OUT = new PrintWriter(new FileOutputStream(FileDescriptor.out));
    static final String[] WORDS = readWords();
    static final int TWO = 2;
    static int runs;
    static long[] table;

    static class Counter {
        static int runs;
    }

    static String[] readWords() {
        try {
            return IN.readLine().split(" ");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    static void print(long answer) {
        OUT.println(answer);
        OUT.flush();
    }

    public static void main(String[] args) throws Exception {
        long answer = TWO * Long.parseLong(WORDS[1]) + runs++ + (table == null ? 0 : 1);
        table = new long[9];
        switch (WORDS[0]) {
            case "statics":
                System.out.println("" + answer);
                System.out.write('x'); // Never flushed.
                break;
            case "close":
                IN.close();
                OUT.println(answer);
                OUT.close();
                System.out.close();
                break;
            case "thread":
                new Thread(null, () -> print(answer), "solver", 1 << 26).start();
                break;
            case "exit":
                try {
                    print(answer);
                    OUT.println("never flushed");
                    System.exit(0);
                } catch (Throwable swallowed) {
                    System.out.println("swallowed");
                } finally {
                    OUT.close();
                }
                break;
            case "exit-in-thread":
                new Thread(() -> { print(answer); System.exit(0); }).start();
                Thread.sleep(99_000);
                break;
            case "hook":
                Runtime.getRuntime().addShutdownHook(new Thread(() -> print(answer)));
                Runtime.getRuntime().exit(0);
                break;
            case "pool":
                Executors.newFixedThreadPool(1).submit(() -> print(answer)).get();
                System.exit(0);
                break;
            case "parallel":
                print(answer + IntStream.range(-99, 100).parallel().sum());
                break;
            case "settings":
                boolean leaks = Locale.getDefault() == Locale.KOREA || System.getProperty("mark") != null;
                Locale.setDefault(Locale.KOREA);
                System.setProperty("mark", "1");
                print(answer + (leaks || !new File("note").createNewFile() ? 1 : 0));
                break;
            case "nested":
                print(answer + Counter.runs++);
                break;
            case "exit-code":
                print(answer);
                System.exit(3);
                break;
            default:
                print(answer);
                throw new IllegalStateException();
        }
    }
}
