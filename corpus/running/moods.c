// Behaves as the first word of its input says. Whatever could run for ever gives up after a minute.
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MIB (1 << 20)
#define MOOD(name) if (!strcmp(mood, name))

static volatile char table[1000 * MIB];
static char block[1 << 16];

static void touch(long mib) {
    for (long at = 0; at < mib * MIB; at += 1024) table[at] = 1;
}

static long recurse(long depth) {
    volatile char frame[200];
    frame[0] = 1;
    return depth ? recurse(depth - 1) + frame[0] : 0;
}

static void spin(void) {
    alarm(60);
    for (volatile unsigned count = 0;; count++) {}
}

// Leaves a child in its group, and a child and a grandchild in sessions of their own. All three
// hold both pipes open. Appends the ids of all four processes to `path`.
static void leave_children(const char *path) {
    int ready[2], log = open(path, O_WRONLY | O_CREAT | O_APPEND, 0600);
    if (pipe(ready)) exit(9);
    for (int child = 0; child < 2; child++) {
        if (fork()) continue;
#ifdef __linux__
        if (child) setsid();
        if (child && !fork()) setsid();
#else
        if (child) fork();
#endif
        signal(SIGTERM, SIG_IGN);
        dprintf(log, "%d\n", getpid());
        close(ready[1]);
        sleep(60);
        _exit(0);
    }
    close(ready[1]);
    if (read(ready[0], block, 1)) exit(9);
    dprintf(log, "%d\n", getpid());
}

int main(void) {
    char mood[32], argument[1024] = "";
    if (scanf("%31s %1023[^\n]", mood, argument) < 1) return 9;
    long number = atol(argument);
    MOOD("double") printf("%ld\n", 2 * number);
    MOOD("exit") return number;
    MOOD("abort") abort();
    MOOD("segfault") raise(SIGSEGV);
    MOOD("spin") spin();
    MOOD("spin-in-child") fork() ? sleep(60) : (spin(), 0);
    MOOD("sleep") sleep(number);
    MOOD("stop") raise(SIGSTOP);
    MOOD("close-and-sleep") close(1), close(2), sleep(60);
    MOOD("touch") touch(number);
    MOOD("share") touch(number), fork(), fork(), usleep(200000);
    MOOD("touch-in-children") fork(), fork(), touch(number), sleep(60);
    MOOD("recurse") printf("%ld\n", recurse(number));
    MOOD("invalid-utf8") fputs("\xff\xfe\n", stdout), fputs("\xff!", stderr);
    MOOD("print") while (number--) putchar('x');
    MOOD("flood-stderr") {
        while (number--) fwrite(block, 1, sizeof block, stderr);
        fputs("the end", stderr);
    }
    MOOD("leave-children") leave_children(argument);
    MOOD("leave-children-and-sleep") leave_children(argument), sleep(60);
    MOOD("litter") {
        struct stat input;
        fstat(0, &input);
        printf("%d %d %ld\n", access("a", F_OK), S_ISREG(input.st_mode), (long)input.st_size);
        mkdir("a", 0700);
        close(open("a/b", O_CREAT | O_WRONLY, 0));
        chmod("a", 0);
        chmod(".", 0500);
        if (write(0, block, sizeof block) < 0) fchmod(0, 0);
    }
    MOOD("where") puts(getcwd(block, sizeof block));
    return 0;
}
