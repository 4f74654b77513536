from functools import cache


@cache
def win(left):
    return any(v == 1 or not win(left - {v}) for v in left if sum(u in left for u in g[v]) <= 1)


n = int(input())
g = [[] for _ in range(n + 1)]
for _ in range(n - 1):
    u, v = map(int, input().split())
    g[u].append(v)
    g[v].append(u)
print("First" if win(frozenset(range(1, n + 1))) else "Second")
