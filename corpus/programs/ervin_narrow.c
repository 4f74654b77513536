/* Keeps k in 16 bits. */
#include <stdio.h>

int main(void) {
    int n, wide;
    scanf("%d %d", &n, &wide);
    unsigned short k = wide;
    puts(n == 0 || (k == 1 && n % 2 == 0) ? "Joker" : "Ervin");
}
