/* Tests whether 5n^2 + 4 or 5n^2 - 4 is a square, in signed 64 bits, where 5n^2 overflows. */
#include <math.h>
#include <stdio.h>

int square(long long x) {
    long long root = x < 0 ? 0 : llroundl(sqrtl(x));
    return root * root == x;
}

int main(void) {
    for (unsigned long long n; scanf("%llu", &n) == 1 && n;)
        puts(square(5 * n * n + 4) || square(5 * n * n - 4) ? "Second win" : "First win");
}
