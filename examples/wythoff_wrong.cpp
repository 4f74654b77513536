// Takes for granted that the first pile is the smaller one.
#include <cmath>
#include <cstdio>

int main() {
    long long a, b;
    scanf("%lld %lld", &a, &b);
    printf("%d\n", a != (long long)((b - a) * (1 + sqrtl(5)) / 2));
}
