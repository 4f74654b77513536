/* Receives the calls that -fsanitize-coverage=trace-pc,trace-cmp puts into a program, and writes what
 * they said to a file when the program exits. `src/probes/tracer.rs` has the format.
 *
 * Like the server, it calls nothing by name that a contest program might define for itself.
 */
#include <fcntl.h>
#include <stdint.h>
#include <sys/syscall.h>

extern long syscall(long, ...);

/* The return address of each call in the program's own code, and then 0. */
extern const uintptr_t boyi_sites[];

enum { LESS = 1, EQUAL = 2, GREATER = 4 };

struct Record {
    int64_t site, relations, left, right;
};

/* Calls are at least four bytes apart, so within 1 MiB of code no two share a record. */
enum { RECORDS = 1 << 18 };
static struct Record records[RECORDS];

static struct Record *record_at(uintptr_t address) { return &records[address / 4 % RECORDS]; }

static uint64_t distance(int64_t left, int64_t right) {
    return left < right ? (uint64_t)right - left : (uint64_t)left - right;
}

static void compare(void *address, int64_t left, int64_t right) {
    struct Record *record = record_at((uintptr_t)address);
    if (!record->relations || distance(left, right) < distance(record->left, record->right)) {
        record->left = left;
        record->right = right;
    }
    record->relations |= left < right ? LESS : left == right ? EQUAL : GREATER;
}

#define CALLER __builtin_return_address(0)
#define COMPARISON(name, type) \
    void __sanitizer_cov_trace_##name(type left, type right) { compare(CALLER, left, right); }

COMPARISON(cmp1, uint8_t)
COMPARISON(cmp2, uint16_t)
COMPARISON(cmp4, int32_t)
COMPARISON(cmp8, int64_t)
COMPARISON(const_cmp1, uint8_t)
COMPARISON(const_cmp2, uint16_t)
COMPARISON(const_cmp4, int32_t)
COMPARISON(const_cmp8, int64_t)
COMPARISON(cmpf, float)
COMPARISON(cmpd, double)

/* The cases of a switch show as blocks, and their values are among the program's constants. */
void __sanitizer_cov_trace_switch(uint64_t value, uint64_t *cases) { (void)value, (void)cases; }

void __sanitizer_cov_trace_pc(void) { record_at((uintptr_t)CALLER)->relations = EQUAL; }

/* The lowest priority that a program may use, so it runs after the program's own destructors. */
__attribute__((destructor(101))) static void write_trace(void) {
    enum { BATCH = 256 };
    struct Record batch[BATCH];
    long count = 0, file = syscall(SYS_openat, AT_FDCWD, "boyi-trace", O_WRONLY | O_CREAT, 0600);
    for (long site = 0; boyi_sites[site]; site++) {
        batch[count] = *record_at(boyi_sites[site]);
        batch[count].site = site;
        count += batch[count].relations != 0;
        if (count == BATCH || !boyi_sites[site + 1]) {
            syscall(SYS_write, file, batch, count * sizeof *batch);
            count = 0;
        }
    }
    syscall(SYS_close, file);
}
