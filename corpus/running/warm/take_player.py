# Plays take_interactive.py perfectly.
n, k = map(int, input().split())
print("First" if n % (k + 1) else "Second", flush=True)
while True:
    if n % (k + 1):
        print(n % (k + 1), flush=True)
        n -= n % (k + 1)
    reply = int(input())
    if reply == 0:
        break
    n -= reply
