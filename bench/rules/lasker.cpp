#include <bits/stdc++.h>
using namespace std;
int main() {
    int n, total = 0;
    cin >> n;
    vector<int> a(n);
    for (int &x : a) cin >> x;
    int most = *max_element(a.begin(), a.end());
    vector<int> grundy(most + 1), seen(4 * most + 4);
    for (int p = 1; p <= most; p++) {
        for (int left = 0; left < p; left++) seen[grundy[left]] = p;
        for (int left = 1; left <= p / 2; left++) seen[grundy[left] ^ grundy[p - left]] = p;
        while (seen[grundy[p]] == p) grundy[p]++;
    }
    for (int x : a) total ^= grundy[x];
    puts(total ? "First" : "Second");
}
