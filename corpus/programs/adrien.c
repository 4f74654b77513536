/* Correct for "Adrien and Austin". */
#include <stdio.h>

int main(void) {
    int n, k;
    while (scanf("%d %d", &n, &k) == 2) puts(n == 0 || (k == 1 && n % 2 == 0) ? "Austin" : "Adrien");
}
