/* Checks the run at the left end, but one card too few of the run at the right end. */
#include <stdio.h>

char s[100005];
int ones[100005];
int uniform(int from, int to) { return from >= to || (ones[to] - ones[from]) % (to - from) == 0; }

int main(void) {
    int n, k;
    scanf("%d %d %s", &n, &k, s);
    for (int i = 0; i < n; i++) ones[i + 1] = ones[i] + s[i] - '0';
    for (int i = 0; i + k <= n; i++) {
        int outside = ones[n] - ones[i + k] + ones[i];
        if (outside == 0 || outside == n - k) return puts("tokitsukaze"), 0;
    }
    int run = n - k - 1;
    puts(2 * k >= n && uniform(0, run) && uniform(n - run + 1, n) ? "quailty" : "once again");
}
