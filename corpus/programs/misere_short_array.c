/* Has room for 46 piles, one too few. */
#include <stdio.h>

int main(void) {
    int tests, n, size;
    for (scanf("%d", &tests); tests--;) {
        int sum = 0, large = 0;
        scanf("%d", &n);
        for (int i = 0; i < n; i++)
            if (scanf("%d", &size) == 1 && i < 46) sum ^= size, large |= size > 1;
        puts(!!sum == large ? "John" : "Brother");
    }
}
