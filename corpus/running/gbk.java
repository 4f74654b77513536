// GBK and CRLF: ²©ÞÄ
public class ½â {
    public static void main(String[] args) {
        System.out.println(2 * new java.util.Scanner(System.in).nextLong());
    }
}
