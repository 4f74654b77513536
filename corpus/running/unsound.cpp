// Commits the fault that the first word of its input names.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

int table[10];

int main() {
    char mood[99];
    int number;
    scanf("%98s %d", mood, &number);
    auto is = [&](const char *name) { return strcmp(mood, name) == 0; };
    if (is("overflow")) printf("%d", number * number);
    if (is("past-array")) sscanf("1", "%d", table + number);
    if (is("past-size")) {
        std::vector<int> numbers(20);
        numbers.clear();
        printf("%d", numbers[number]);
    }
    // Each takes 32 bytes, and several times that under the sanitizer.
    if (is("leak")) while (number--) *(volatile char *)malloc(17) = 1;
    if (is("abort")) abort();
    for (volatile bool spins = is("spin"); spins;) continue;
}
