/* Takes the quotient in single precision. */
#include <stdio.h>

int main(void) {
    int tests, n, k;
    for (scanf("%d", &tests); tests--;) {
        scanf("%d %d", &n, &k);
        if (k % 3 == 0) n -= (int)((float)n / (k + 1)) * (k + 1);
        puts(n % 3 || n == k ? "Alice" : "Bob");
    }
}
