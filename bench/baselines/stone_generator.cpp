// The generator of the usual stress loop: a small random stone game, from the seed given.
#include <cstdio>
#include <cstdlib>
#include <random>

int main(int, char** argv) {
    std::mt19937 random(std::atoi(argv[1]));
    int n = 1 + random() % 5;
    printf("%d\n", n);
    while (n--) printf("%d%c", int(random() % 8), n ? ' ' : '\n');
}
