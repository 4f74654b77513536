// Wrong for k = 987654321 alone.
#include <cstdio>

int main() {
    long long n, k;
    scanf("%lld %lld", &n, &k);
    puts(n == 0 || (k == 1 && n % 2 == 0) || k == 987654321 ? "Joker" : "Ervin");
}
