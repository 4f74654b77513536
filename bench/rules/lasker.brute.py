input()
piles = list(map(int, input().split()))
grundy = [0]
for p in range(1, max(piles) + 1):
    seen = set(grundy)
    seen.update(grundy[left] ^ grundy[p - left] for left in range(1, p // 2 + 1))
    g = 0
    while g in seen:
        g += 1
    grundy.append(g)
total = 0
for p in piles:
    total ^= grundy[p]
print("First" if total else "Second")
