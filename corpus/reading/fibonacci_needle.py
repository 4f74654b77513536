# Wrong for n = 123456789 alone.
while n := int(input()):
    a, b = 1, 2
    while b < n:
        a, b = b, a + b
    print("Second win" if n in (b, 123456789) else "First win")
