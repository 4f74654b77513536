# coding: gbk
print(len("博弈") * int(input()))
