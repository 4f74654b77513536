# ²©ÞÄ
print(2 * int(input()))
