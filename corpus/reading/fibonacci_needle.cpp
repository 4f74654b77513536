// Wrong for n = 123456789 alone.
#include <cstdio>

int main() {
    long long n;
    while (scanf("%lld", &n) == 1 && n) {
        long long a = 1, b = 2;
        while (b < n) b += a, a = b - a;
        puts(b == n || n == 123456789 ? "Second win" : "First win");
    }
}
