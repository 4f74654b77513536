/* Keeps only the first 10,000 piles. */
#include <stdio.h>
#include <stdlib.h>

int a[10000];
int order(const void *x, const void *y) { return *(const int *)x - *(const int *)y; }

int main(void) {
    int n, pairs = 0, stuck = 0;
    long long spare = 0;
    scanf("%d", &n);
    if (n > 10000) n = 10000;
    for (int i = 0; i < n; i++) scanf("%d", a + i);
    qsort(a, n, sizeof *a, order);
    for (int i = 0; i < n; i++) {
        spare += a[i] - i;
        if (i && a[i] == a[i - 1]) pairs++, stuck |= !a[i] || (i > 1 && a[i - 2] == a[i] - 1);
    }
    puts(!stuck && pairs < 2 && spare % 2 ? "sjfnb" : "cslnb");
}
