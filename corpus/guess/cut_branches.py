from boyi import *

line(n=Int(1, 10**5))
line(children=Parents("n", ordered=True))


def start(children):
    def shape(v):
        return tuple(sorted(shape(child) for child in children[v]))

    return shape(1)


def moves(tree):  # cut an edge, and lose all that hangs below it
    for i, branch in enumerate(tree):
        yield drop(tree, i)
        for smaller in moves(branch):
            yield tuple(sorted(put(tree, i, smaller)))


output = ("Alice", "Bob")
