// Behaves as the first word of its input says. The public class is not named after the file.
package some.judge;

import java.util.Arrays;
import java.util.Scanner;

class Helper {
    static long recurse(long depth) {
        return depth == 0 ? 0 : recurse(depth - 1) + 1;
    }
}

public class Temperament {
    static volatile byte[] kept;

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        String mood = in.next();
        long number = in.nextLong();
        if (mood.equals("crash")) throw new IllegalStateException("crash");
        if (mood.equals("double")) System.out.println(2 * number);
        if (mood.equals("recurse")) System.out.println(Helper.recurse(number));
        if (mood.equals("allocate")) {
            byte[] bytes = new byte[(int) Math.min(number << 20, 2_000_000_000)];
            Arrays.fill(bytes, (byte) 1);
            for (int i = 0; i < 1000; i++) kept = new byte[1 << 19]; // Garbage is no fault.
            System.out.println(bytes[0]);
        }
        while (mood.equals("spin")) {}
    }
}
