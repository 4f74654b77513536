// One case a run, with the golden ratio in a double.
import java.util.Scanner;

public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        long a = in.nextLong(), b = in.nextLong();
        double phi = (1 + Math.sqrt(5)) / 2;
        System.out.println(Math.min(a, b) == (long) (Math.abs(a - b) * phi) ? 0 : 1);
    }
}
