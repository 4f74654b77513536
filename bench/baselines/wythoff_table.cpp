// Wythoff's game by its rules, for piles below 1000: one mark for each cell, in rows.
#include <bits/stdc++.h>
using namespace std;
const int SIDE = 1000;
bool win[SIDE][SIDE];
int main() {
    for (int a = 0; a < SIDE; a++) {
        for (int b = 0; b < SIDE; b++) {
            bool &w = win[a][b];
            for (int d = 1; d <= a && !w; d++) w = !win[a - d][b];
            for (int d = 1; d <= b && !w; d++) w = !win[a][b - d];
            for (int d = 1; d <= min(a, b) && !w; d++) w = !win[a - d][b - d];
            printf(" %c", w ? '.' : 'L');
        }
        puts("");
    }
}
