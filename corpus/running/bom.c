#include <stdio.h>

int main(void) {
    long long number;
    scanf("%lld", &number);
    printf("%lld\n", 2 * number);
}
