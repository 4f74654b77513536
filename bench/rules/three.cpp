#include <bits/stdc++.h>
using namespace std;
char memo[301][301][301];  // 0 unknown, 1 lost, 2 won
const int ways[6][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0}, {1, 0, 1}, {0, 1, 1}};
bool win(int a, int b, int c) {
    char &known = memo[a][b][c];
    if (known) return known == 2;
    for (auto [i, j, k] : ways)
        for (int x = a - i, y = b - j, z = c - k; min({x, y, z}) >= 0; x -= i, y -= j, z -= k)
            if (!win(x, y, z)) return known = 2;
    known = 1;
    return false;
}
int main() {
    int a, b, c;
    cin >> a >> b >> c;
    puts(win(a, b, c) ? "First" : "Second");
}
