/* Receives the calls that -fsanitize-coverage=trace-pc,trace-cmp puts into a program. On exit, it
 * writes a file that lists the blocks reached and the values compared. `src/probes/tracer.rs` has
 * the format.
 *
 * It makes system calls by number, since a contest program may define its own `open` or `write`.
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

/* A switch needs no record. Each of its cases is traced as a block, and boyi already tries the case
 * labels as inputs, since it reads the constants in the source. */
void __sanitizer_cov_trace_switch(uint64_t value, uint64_t *cases) { (void)value, (void)cases; }

void __sanitizer_cov_trace_pc(void) { record_at((uintptr_t)CALLER)->relations = EQUAL; }

/* Destructors with lower numbers run later, and 101 is the lowest that is not reserved. So the
 * trace is written after the program's own destructors have run. */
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
