"""A hand-written interactor for rules/last_stone.py. Usage: interactor.py GAMES PROGRAM."""

import random
import subprocess
import sys


def play(n: int, k: int) -> None:
    pipe = subprocess.PIPE
    with subprocess.Popen(sys.argv[2:], stdin=pipe, stdout=pipe, text=True, bufsize=1) as program:
        assert program.stdin and program.stdout
        print(n, k, file=program.stdin)
        is_programs_turn = program.stdout.readline().strip() == "First"
        while n:
            if is_programs_turn:
                take = int(program.stdout.readline())
                assert 1 <= take <= min(n, k)
            else:
                take = n % (k + 1) or random.randint(1, min(n, k))
                print(take, file=program.stdin)
            n, is_programs_turn = n - take, not is_programs_turn
        assert not is_programs_turn
        print(0, file=program.stdin)


random.seed(1)
for _ in range(int(sys.argv[1])):
    stones = random.randint(1, 30)
    play(stones, random.randint(1, stones))
