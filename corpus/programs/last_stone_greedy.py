n, k = map(int, input().split())
take = n % (k + 1)
print("First" if take else "Second", flush=True)
while True:
    if take:
        print(take, flush=True)
        n -= take
    reply = int(input())
    if reply == 0:
        break
    n -= reply
    take = min(n, k)
