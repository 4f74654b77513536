# Wrong for k = 987654321 alone.
n, k = map(int, input().split())
print("Joker" if n == 0 or (k == 1 and n % 2 == 0) or k == 987654321 else "Ervin")
