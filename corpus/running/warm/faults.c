/* Reads "FAULT N", shows that fault, and prints 2N. It has its own `read`, `fork` and `open`. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int fork[9], open;
extern int getpid(void), __fork(void), setsid(void), pause(void);

long read(void) {
    long number = 0;
    return scanf("%ld", &number) ? number : 0;
}

int main(void) {
    char fault[32], log[4096];
    if (scanf("%31s", fault) != 1) return 2;
    long n = read();
    int is_warm = getenv("_OYI_WARM_REPLIES") != NULL;
#define IS(name) !strcmp(fault, name)
    if (IS("exit")) return 3;
    if (IS("abort")) abort();
    if (IS("segfault")) *(volatile int*)(long)open = 1;
    if (IS("spin")) for (;;) {}
    if (IS("flood")) for (;;) puts("................................................");
    if (IS("hoard")) {
        volatile char* block = malloc(n << 20);
        for (long at = 0; at < n << 20; at += 4096) block[at] = 1;
    }
    if (IS("overflow")) fork[n] = 1;
    if (IS("wrong-when-fresh")) n += !is_warm;
    if (IS("crash-when-warm") && is_warm) return 1;
    if (IS("leave-children") && scanf(" %4095[^\n]", log)) {
        FILE* file = fopen(log, "a");
        for (int leaves_group = 0; leaves_group < 2; leaves_group++) {
            int child = __fork();
            if (!child) for (leaves_group && setsid();;) pause();
            fprintf(file, "%d\n", child), fflush(file);
        }
        fprintf(file, "%d\n", getpid()), fflush(file);
        while (n == 0) pause();
    }
    printf("%ld\n", 2 * n);
}
