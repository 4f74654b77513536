// Correct at a Windows judge.
#include <algorithm>
#include <cstdio>
#define UNSIGNED "%I64u"

int main() {
    __int64 number;
    scanf("%I64d", &number);
    unsigned __int64 twice = 2 * std::max(number, 0LL) + __int64(0);
    printf(UNSIGNED "\n", twice);
}
