# One case a run, with the golden ratio in a double.
a, b = sorted(map(int, input().split()))
print(int(a != int((b - a) * ((1 + 5**0.5) / 2))))
