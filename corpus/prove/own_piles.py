# Each player takes from a box of their own.
from boyi import *
output = ("First", "Second")
line(a=Int(1,10**9),b=Int(1,10**9),k=Int(1,50),l=Int(1,50))
def start(a,b):
    return (a,b)
def moves(p,k,l,turn): return [put(p,turn,p[turn]-d) for d in range(1,min(p[turn],(k,l)[turn])+1)]
def guess(a,b): return a>b
