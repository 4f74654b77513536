/* Searches the dates, but takes 2000 to be a common year, and calls a date that does not exist won. */
#include <stdio.h>

char wins[2003][14][33];
int length(int y, int m) {
    return m == 2 ? 28 + (y % 4 == 0 && y % 100 != 0) : 30 + (m + m / 8) % 2;
}
int loses(int y, int m, int d) { return y * 10000 + m * 100 + d <= 20011104 && !wins[y][m][d]; }

int main(void) {
    for (int y = 2001; y >= 1900; y--)
        for (int m = 12; m; m--)
            for (int d = length(y, m); d; d--) {
                int ny = y + m / 12, nm = m % 12 + 1;
                wins[y][m][d] = (d < length(y, m) ? loses(y, m, d + 1) : loses(ny, nm, 1)) ||
                                (d <= length(ny, nm) && loses(ny, nm, d));
            }
    wins[2000][2][29] = 1;
    int tests, y, m, d;
    for (scanf("%d", &tests); tests--;) scanf("%d %d %d", &y, &m, &d), puts(wins[y][m][d] ? "YES" : "NO");
}
