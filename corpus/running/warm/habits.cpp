// Reads "HABIT N" and prints 2N, unless a run can see something of the one before.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <iostream>
#include <string>
#include <thread>
#include <vector>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

std::string habit = [] { std::string word; std::cin >> word; return word; }();
long n = [] { long number; std::cin >> number; return number; }();
int runs, table[4 << 20], filled[3000] = {1, 2, 3};
thread_local int own_runs;
struct Last { ~Last() { if (habit == "destructor") printf("%ld\n", 2 * n); } } last;

__attribute__((noinline)) long marks_on_stack(int depth) {
    volatile long frame[512];
    long seen = frame[100] == 0x5eed5eed5eed;
    frame[100] = 0x5eed5eed5eed;
    return (depth ? marks_on_stack(depth - 1) : 0) + seen + (frame[100] == 0);
}

long marks_on_heap(size_t size) {
    volatile long* block = (long*)malloc(size);
    long seen = block[20] == 0x5eed5eed5eed;
    block[20] = 0x5eed5eed5eed;
    return seen;
}

int main() {
    static int calls;
    long answer = 2 * n + runs++ + calls++ + own_runs++ + table[0]++ + filled[2500]++;
    if (habit == "scatter") for (int i = 1; i < 90; i++) answer += table[(n * 90 + i) * 1031 % (4 << 20)]++;
    if (habit == "stack") answer += marks_on_stack(n * 10);
    if (habit == "heap") for (size_t size : {400, 90000, 90000, 9000000}) answer += marks_on_heap(size);
    if (habit == "rand") { int first = rand(); srand(1); answer += first != rand(); }
    if (habit == "untied") { std::ios::sync_with_stdio(false); std::cout << answer << '\n'; return 0; }
    if (habit == "map") {
        struct stat file;
        fstat(0, &file);
        char* text = (char*)mmap(nullptr, file.st_size, PROT_READ, MAP_PRIVATE, 0, 0);
        answer = 2 * stol(std::string(text + 4, file.st_size - 4));
    }
    if (habit == "file") answer += open("note", O_CREAT | O_EXCL | O_WRONLY, 0600) < 0;
    if (habit == "reopen") { if (!freopen("/dev/stdin", "r", stdin) || getchar() != 'r') answer++; }
    if (habit == "thread") std::thread([&] { answer += own_runs++; }).join();
    if (habit == "clock") { answer += clock() > CLOCKS_PER_SEC; }
    if (habit == "rlimit") {
        rlimit files, few = {77, 77};
        getrlimit(RLIMIT_NOFILE, &files);
        answer += files.rlim_cur == 77 || setrlimit(RLIMIT_NOFILE, &few);
    }
    if (habit == "destructor") return 0;
    printf("%ld\n", answer);
    if (habit == "close") fclose(stdin), fclose(stdout);
    if (habit == "exit") exit(0);
    if (habit == "_exit") fflush(stdout), printf("never flushed"), _exit(0);
}
