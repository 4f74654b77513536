/* The server for C and C++: a constructor that is linked into the program.
 *
 * In a fresh run it returns at once. In a warm run it stops the process before the program's own
 * initialisers, which may read input, and forks workers from there. `process/src/server.rs` has the
 * protocol.
 *
 * It has no globals, so the program's own keep the layout that they have without it. It makes
 * system calls by number, since contest programs define their own `read`, `fork` and `open`.
 */
#define _GNU_SOURCE
#include <features.h>

#ifdef __GLIBC__
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <ucontext.h>

extern long syscall(long, ...);
extern int __fork(void);
extern void __asan_init(void) __attribute__((weak));
extern void __tsan_init(void) __attribute__((weak));
extern void __msan_init(void) __attribute__((weak));

#define CALL(name, ...) syscall(SYS_##name, __VA_ARGS__)

enum { REWIND = 'r', FORK = 'f' };
enum { FINISHED = 0, FAILED = 1, UNSUPPORTED = 2 };
/* The exit code of a worker whose program did something that cannot be undone. */
enum { CANNOT_REWIND = 125 };
/* The server's file descriptors, numbered above those that a program is likely to open. 59, 60 and
 * 61 hold copies of standard input, output and error, which are restored after each run. */
enum { STREAM_COPIES = 59, REQUESTS = 62, REPLIES = 63 };

/* The one mapping that holds all of the server's state. */
struct Server {
    /* The server runs on its own stack. On the program's, it would leave values behind, and a
     * program that reads an uninitialised local could behave otherwise than in a fresh run. */
    char stack[256 << 10];
    ucontext_t program, serving;
    struct Snapshot *snapshot;
};

static void reply(uint32_t code, uint32_t value) {
    uint32_t message[2] = {code, value};
    if (CALL(write, REPLIES, message, sizeof message) != sizeof message) CALL(exit, 1);
}

/* Waits for the next input, and says how it is to be run. */
static char await_input(void) {
    char way = 0;
    if (CALL(read, REQUESTS, &way, 1L) != 1) CALL(exit, 1);
    CALL(lseek, 0, 0L, 0);
    return way;
}

#if defined(__x86_64__) && !defined(__ILP32__)
#include "rewind.h"
#else
enum { CAN_REWIND = 0, SNAPSHOT_SIZE = 0 };
static void start_rewinding(struct Server *server) { (void)server; }
#endif

/* A sanitizer's shadow memory is too large to restore. */
static int can_rewind(void) { return CAN_REWIND && !__asan_init && !__tsan_init && !__msan_init; }

static void work(struct Server *server) {
    CALL(setpgid, 0, 0);
    if (await_input() == REWIND) {
        start_rewinding(server);
    } else {
        CALL(close, REQUESTS);
        CALL(close, REPLIES);
    }
    setcontext(&server->program);
    CALL(exit, 1);
}

static void serve(struct Server *server) {
    reply(can_rewind() ? REWIND : FORK, 0);
    for (;;) {
        int status = 0, worker = __fork();
        struct rusage usage;
        if (worker == 0) work(server);
        if (worker < 0 || CALL(wait4, worker, &status, 0, &usage) < 0) CALL(exit, 1);
        CALL(kill, -worker, SIGKILL);
        int code = status == 0 ? FINISHED : status == CANNOT_REWIND << 8 ? UNSUPPORTED : FAILED;
        reply(code, usage.ru_maxrss);
    }
}

/* The value of an environment variable, or null. `prefix` is its name followed by `=`. */
static char *variable(char **environment, const char *prefix) {
    for (; *environment; environment++) {
        int at = 0;
        while (prefix[at] && prefix[at] == (*environment)[at]) at++;
        if (prefix[at]) continue;
        /* Renamed, so that a program that starts itself again does not start a second server. */
        **environment = '_';
        return *environment + at;
    }
    return 0;
}

static void open_as(int descriptor, const char *path, int flags) {
    long opened = CALL(openat, AT_FDCWD, path, flags);
    if (CALL(dup3, opened, descriptor, 0) < 0) CALL(exit, 1);
    CALL(close, opened);
}

static void start(int count, char **words, char **environment) {
    (void)count, (void)words;
    char *requests = variable(environment, "BOYI_WARM_REQUESTS=");
    char *replies = variable(environment, "BOYI_WARM_REPLIES=");
    if (!requests || !replies) return;
    open_as(REQUESTS, requests, O_RDONLY);
    open_as(REPLIES, replies, O_WRONLY);

    /* Inaccessible margins keep the kernel from merging this mapping with the program's. */
    long margin = 64 << 10, size = sizeof(struct Server) + SNAPSHOT_SIZE;
    long flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    long address = CALL(mmap, 0L, size + 3 * margin, (long)PROT_NONE, flags, -1L, 0L);
    if (CALL(mprotect, address + margin, size, (long)(PROT_READ | PROT_WRITE))) CALL(exit, 1);
    struct Server *server = (struct Server *)(address + margin);
    server->snapshot = (struct Snapshot *)(server + 1);

    getcontext(&server->serving);
    server->serving.uc_stack.ss_sp = server->stack;
    server->serving.uc_stack.ss_size = sizeof server->stack;
    makecontext(&server->serving, (void (*)(void))serve, 1, server);
    swapcontext(&server->program, &server->serving);
}

/* Constructor priorities up to 100 are reserved for the implementation. So at priority 100, `start`
 * runs after the libraries' constructors and before any of the program's. */
__attribute__((used, section(".init_array.00100")))
static void (*const entry_point)(int, char **, char **) = start;
#endif
