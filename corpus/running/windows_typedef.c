// Declares the type itself, and still uses the Windows format.
#include <stdio.h>
typedef long long __int64;

int main(void) {
    __int64 number;
    scanf("%I64d", &number);
    printf("%I64d\n", 2 * number);
}
