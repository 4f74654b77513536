// One side of a dialogue. It behaves as the first word that it is sent says.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(void) {
    char mood[99], log[999];
    long number;
    if (scanf("%98s", mood) != 1) return 9;
#define IS(name) (strcmp(mood, name) == 0)
    if (IS("leave-a-child") && scanf(" %998[^\n]", log) == 1) {
        if (fork() == 0) {
            FILE *file = fopen(log, "a");
            setsid();
            fprintf(file, "%d\n%d\n", getpid(), getppid());
            fclose(file);
            puts("ready");
            fflush(stdout);
        }
        for (;;) pause();
    }
    while (IS("flood")) fputs("1 ", stdout);
    while (IS("flood-one-word")) fputs("11", stdout);
    while (IS("spin")) continue;
    while (IS("sleep")) pause();
    while (IS("trickle")) putchar(' '), fflush(stdout), usleep(4000);
    if (IS("crash")) printf("12"), fflush(stdout), abort();
    if (IS("no-line-break")) return printf("12"), 0;
    while (scanf("%ld", &number) == 1) {
        if (IS("dawdle")) usleep(100000);
        printf("%ld\n", 2 * number);
        if (!IS("forget-to-flush")) fflush(stdout);
    }
    while (IS("never-end")) continue;
    if (IS("say-goodbye")) puts("goodbye");
}
