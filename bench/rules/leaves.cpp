#include <bits/stdc++.h>
using namespace std;
int n;
long long neighbours[41];
unordered_map<long long, bool> memo;  // a bit for each vertex that is left
bool win(long long left) {
    if (auto it = memo.find(left); it != memo.end()) return it->second;
    for (int v = 1; v <= n; v++)
        if (left >> v & 1 && __builtin_popcountll(left & neighbours[v]) <= 1)
            if (v == 1 || !win(left ^ 1LL << v)) return memo[left] = true;
    return memo[left] = false;
}
int main() {
    cin >> n;
    for (int i = 1, u, v; i < n; i++) {
        cin >> u >> v;
        neighbours[u] |= 1LL << v;
        neighbours[v] |= 1LL << u;
    }
    puts(win((2LL << n) - 2) ? "First" : "Second");
}
