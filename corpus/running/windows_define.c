// Defines the type itself, and still uses the Windows format.
#include <stdio.h>
#ifndef __int64
#define __int64 long long
#endif

int main(void) {
    unsigned __int64 number;
    scanf("%I64u", &number);
    printf("%" "I64u\n", 2 * number);
}
