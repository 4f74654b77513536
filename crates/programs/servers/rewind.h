/* Runs a program again within one process, by putting back all that a run can have changed.
 *
 * Why it is sound: a run changes only its memory and what it asks the kernel for. All writable
 * memory is restored, and new mappings and descriptors are removed. A seccomp filter stops every
 * system call whose effect would outlast that, and the program is then left to the fork server.
 * The same filter catches the program's exit, after the C library has flushed its output.
 */
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>

#ifndef SYS_close_range
#define SYS_close_range 436
#endif

enum {
    PAGE = 4096,
    MOST_MAPPINGS = 256,
    /* A program can be rewound only if it has at most 4 GiB of writable memory (MOST_PAGES), of
     * which at most 16 MiB must be saved before the first run (MOST_SAVED). */
    MOST_PAGES = 1 << 20,
    MOST_SAVED = 1 << 12,
    /* The most pages to restore after a run: 32 MiB. Beyond that, a new fork is about as fast. */
    MOST_RESTORED = 1 << 13,
    /* A new worker costs about as much as clearing this many pages that no run needs any more. */
    SPARE_PAGES = 512,
};

struct Mapping {
    char *start, *end;
    int is_writable;
    /* The index of its first page in `is_listed`. */
    long first_page;
};

struct Snapshot {
    char *heap_end;
    long page_faults, mapping_count, page_count, saved_count, most_restored;
    struct Mapping mappings[MOST_MAPPINGS];
    /* The pages that are restored after each run. The first `saved_count` are copied back from
     * `saved`. The rest held only zeros at the start, and are cleared. */
    char *pages[MOST_RESTORED];
    unsigned char is_listed[MOST_PAGES], is_resident[MOST_PAGES];
    char text[64 << 10];
    char saved[MOST_SAVED][PAGE] __attribute__((aligned(64)));
};

enum { CAN_REWIND = 1, SNAPSHOT_SIZE = sizeof(struct Snapshot) + PAGE };

static void require(int holds) {
    if (!holds) CALL(exit, CANNOT_REWIND);
}

/* Pages are copied and cleared without `memcpy` and `memset`. Those read variables of the C
 * library, which lie in the very pages that are being overwritten. */
static void copy_page(void *to, const void *from) {
    long count = PAGE;
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(count) : : "memory");
}

static void clear_page(void *page) {
    long count = PAGE;
    __asm__ volatile("rep stosb" : "+D"(page), "+c"(count) : "a"(0) : "memory");
}

/* Adds to `snapshot->pages` the pages of `mapping` that are resident, or every page if `all` is
 * set. False if the list is full. */
static int list_pages(struct Snapshot *snapshot, const struct Mapping *mapping, int all) {
    long size = mapping->end - mapping->start;
    unsigned char *is_listed = snapshot->is_listed + mapping->first_page;
    require(CALL(mincore, mapping->start, size, snapshot->is_resident) == 0);
    for (long page = 0; page < size / PAGE; page++) {
        if (!(all || snapshot->is_resident[page] & 1) || is_listed[page]) continue;
        if (snapshot->page_count == MOST_RESTORED) return 0;
        is_listed[page] = 1;
        snapshot->pages[snapshot->page_count++] = mapping->start + page * PAGE;
    }
    return 1;
}

/* Reads a hexadecimal number, and skips the character after it. */
static char *read_address(char **text) {
    uintptr_t value = 0;
    for (char c; c = *(*text)++, c != '-' && c != ' ';)
        value = value * 16 + (c <= '9' ? c - '0' : c - 'a' + 10);
    return (char *)value;
}

static void take_snapshot(struct Snapshot *snapshot) {
    long maps = CALL(openat, AT_FDCWD, "/proc/self/maps", O_RDONLY), length = 0, pages = 0, count;
    long room = sizeof snapshot->text;
    while ((count = CALL(read, maps, snapshot->text + length, room - length)) > 0) length += count;
    require(count == 0 && length < room);
    CALL(close, maps);
    /* A line is "start-end rw-p offset major:minor inode name". */
    for (char *text = snapshot->text; *text;) {
        require(snapshot->mapping_count < MOST_MAPPINGS);
        struct Mapping *mapping = &snapshot->mappings[snapshot->mapping_count++];
        mapping->start = read_address(&text);
        mapping->end = read_address(&text);
        int is_ours = mapping->start <= (char *)snapshot && (char *)snapshot < mapping->end;
        mapping->is_writable = text[1] == 'w' && !is_ours;
        for (int spaces = 0; spaces < 3;) spaces += *text++ == ' ';
        int is_file = *text != '0';
        while (*text++ != '\n') {}
        if (!mapping->is_writable) continue;
        mapping->first_page = pages;
        pages += (mapping->end - mapping->start) / PAGE;
        require(pages <= MOST_PAGES && list_pages(snapshot, mapping, is_file));
    }
    snapshot->heap_end = (char *)CALL(brk, 0L);
    snapshot->saved_count = snapshot->page_count;
    require(snapshot->saved_count <= MOST_SAVED);
    for (long page = 0; page < snapshot->saved_count; page++)
        copy_page(snapshot->saved[page], snapshot->pages[page]);
}

/* Lists the pages that the last run was the first to touch, and removes its new mappings. False if
 * so many pages must now be restored that a new worker would be faster. */
static int follow_growth(struct Snapshot *snapshot) {
    char *gap = (char *)(16L * PAGE);
    for (long at = 0; at < snapshot->mapping_count; at++) {
        const struct Mapping *mapping = &snapshot->mappings[at];
        /* Unmap the gaps between the original mappings, which removes new mappings and the growth
         * of the stack. The gap below the kernel's vsyscall page (a negative address) is left. */
        if (gap < mapping->start && (long)mapping->start > 0)
            require(CALL(munmap, gap, mapping->start - gap) == 0);
        gap = mapping->end;
        if (mapping->is_writable && !list_pages(snapshot, mapping, 0)) return 0;
    }
    if (!snapshot->most_restored) snapshot->most_restored = 2 * snapshot->page_count + SPARE_PAGES;
    return snapshot->page_count <= snapshot->most_restored;
}

static long count_page_faults(struct rusage *usage) {
    require(CALL(getrusage, RUSAGE_THREAD, usage) == 0);
    return usage->ru_minflt + usage->ru_majflt;
}

/* Undoes a run that ended well, and returns its peak memory. */
static long restore(struct Snapshot *snapshot) {
    struct rusage usage;
    require((char *)CALL(brk, snapshot->heap_end) == snapshot->heap_end);
    /* Without a page fault, no new page was touched. */
    int has_grown = count_page_faults(&usage) != snapshot->page_faults;
    if (has_grown && !follow_growth(snapshot)) CALL(exit, 0);
    for (long page = 0; page < snapshot->page_count; page++) {
        if (page < snapshot->saved_count) copy_page(snapshot->pages[page], snapshot->saved[page]);
        else clear_page(snapshot->pages[page]);
    }
    if (has_grown) snapshot->page_faults = count_page_faults(&usage);
    for (int stream = 0; stream < 3; stream++)
        require(CALL(dup2, STREAM_COPIES + stream, stream) == stream);
    if (CALL(close_range, 3, STREAM_COPIES - 1, 0))
        for (int other = 3; other < STREAM_COPIES; other++) CALL(close, other);
    return usage.ru_maxrss;
}

static void on_stopped_call(int number, siginfo_t *call, void *context) {
    (void)number;
    ucontext_t *stopped = context;
    /* This handler runs on `server->stack`, the first field, whose address is that of `server`. */
    struct Server *server = stopped->uc_stack.ss_sp;
    require(call->si_syscall == SYS_exit_group);
    if (stopped->uc_mcontext.gregs[REG_RDI] & 0xff) CALL(exit, 1);
    reply(FINISHED, restore(server->snapshot));
    await_input();
    setcontext(&server->program);
    CALL(exit, 1);
}

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define PASS BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define STOP BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP)
#define ALLOW(name) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##name, 0, 1), PASS
#define TEST_ARGUMENT(name, index, test, value, if_so, if_not)            \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##name, 0, 4), LOAD(args[index]), \
        BPF_JUMP(BPF_JMP | test | BPF_K, value, 0, 1), if_so, if_not

/* The system calls that a rewound program may make. Those for the process id and the CPU time are
 * left out, since their results would differ from a fresh run's. */
static const struct sock_filter undoable_calls[] = {
    LOAD(arch), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AUDIT_ARCH_X86_64, 1, 0), STOP,
    LOAD(nr),
    ALLOW(read), ALLOW(write), ALLOW(readv), ALLOW(writev), ALLOW(pread64), ALLOW(lseek),
    ALLOW(stat), ALLOW(fstat), ALLOW(newfstatat), ALLOW(ioctl),
    ALLOW(open), ALLOW(openat), ALLOW(close), ALLOW(close_range), ALLOW(dup2), ALLOW(dup3),
    ALLOW(brk), ALLOW(munmap), ALLOW(mremap), ALLOW(mincore),
    ALLOW(futex), ALLOW(rt_sigprocmask), ALLOW(exit),
    ALLOW(getrandom), ALLOW(sysinfo), ALLOW(time), ALLOW(gettimeofday),
    TEST_ARGUMENT(mmap, 3, BPF_JSET, MAP_FIXED, STOP, PASS),
    TEST_ARGUMENT(clock_gettime, 0, BPF_JGT, 1 /* CLOCK_MONOTONIC */, STOP, PASS),
    TEST_ARGUMENT(getrusage, 0, BPF_JEQ, RUSAGE_THREAD, PASS, STOP),
    STOP,
};

static void start_rewinding(struct Server *server) {
    for (int stream = 0; stream < 3; stream++) CALL(dup2, stream, STREAM_COPIES + stream);
    /* Turn huge pages off. Touching one byte of a huge page would leave 512 pages to clear. */
    CALL(prctl, PR_SET_THP_DISABLE, 1L, 0L, 0L, 0L);
    stack_t stack = {.ss_sp = server->stack, .ss_size = sizeof server->stack};
    /* `action` is the kernel's `struct sigaction`. x86-64 demands the flag SA_RESTORER, but the
     * handler never returns, so the restorer function itself can be null. */
    enum { HAS_RESTORER = 0x04000000 };
    long flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | HAS_RESTORER;
    long action[4] = {(long)on_stopped_call, flags, 0, 0};
    struct sock_fprog filter = {sizeof undoable_calls / sizeof *undoable_calls,
                                (struct sock_filter *)undoable_calls};
    require(CALL(sigaltstack, &stack, 0L) == 0 && CALL(rt_sigaction, SIGSYS, action, 0L, 8L) == 0);
    require(CALL(prctl, PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0);
    require(CALL(prctl, PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER, &filter, 0L, 0L) == 0);
    take_snapshot(server->snapshot);
}
