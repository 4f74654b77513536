// GBK and CRLF. The second byte of the last character of the comment below is a backslash.
#include <stdio.h>

int main(void) {
    long long number;
    scanf("%lld", &number); // ²©ŞÄ \
    number *= 2;
    printf("%lld\n", number);
}
