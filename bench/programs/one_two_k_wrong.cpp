// Codeforces 1194D, wrong at n = k where k is a multiple of 3.
#include <bits/stdc++.h>
using namespace std;
int main() {
    int tests, n, k;
    for (cin >> tests; tests-- && cin >> n >> k;) {
        if (k % 3 == 0) n %= k + 1;
        puts(n % 3 ? "Alice" : "Bob");
    }
}
