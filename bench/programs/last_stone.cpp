// Plays rules/last_stone.py perfectly. It adds a byte to the file GAME_LOG, so that games can be counted.
#include <bits/stdc++.h>
using namespace std;
int main() {
    ofstream(GAME_LOG, ios::app) << '.';
    int n, k, reply;
    cin >> n >> k;
    cout << (n % (k + 1) ? "First" : "Second") << endl;
    while (true) {
        if (int take = n % (k + 1)) {
            cout << take << endl;
            n -= take;
        }
        if (!(cin >> reply) || reply == 0) return 0;
        n -= reply;
    }
}
