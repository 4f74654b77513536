"""Prints each rules file below the given folders whose meaning a comment or a docstring changes.

All that boyi learns of a file without running a case is its description and its tree, so those are
compared. Each text is loaded in a fork, which costs far less than a new Python.
"""

import ast
import json
import os
import re
import sys
from pathlib import Path
from types import SimpleNamespace

from boyi_worker import program, serve

REMARK = "FIRST SECOND DRAW Score Again yield global turn StopIteration getattr 10**7 sum = 12345"
ENTRIES = ["start", "moves", "output", "valid", "guess", "claim"]


def with_remarks(text):
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            node.body.insert(0, ast.Expr(ast.Constant(REMARK)))
    lines = re.sub(r"(?m)^(def .*:)$", rf"\1  # {REMARK}", ast.unparse(tree))
    return f"# {REMARK}\n{lines}\n"


def meaning(path, text):
    reading, writing = os.pipe()
    if os.fork() == 0:
        worker = SimpleNamespace(limits=SimpleNamespace(settle=lambda: None))
        try:
            description = json.dumps(serve.load(worker, str(path), text.encode()))
            found = description + program.lower(worker, ENTRIES, [], None)
        except Exception as error:
            found = f"fails: {error}"
        with open(writing, "w") as pipe:
            pipe.write(re.sub(r'("line":|line |\.py", )\d+', "", found))
        os._exit(0)
    os.close(writing)
    with open(reading) as pipe:
        found = pipe.read()
    os.wait()
    return found


loaded = 0
for path in sorted(path for folder in sys.argv[1:] for path in Path(folder).rglob("*.py")):
    text = path.read_text(errors="replace")
    if "from boyi import" in text and "\ndef moves(" in text:
        plain = meaning(path, ast.unparse(ast.parse(text)))
        loaded += not plain.startswith("fails")
        if plain != meaning(path, with_remarks(text)):
            print(path)
assert loaded > 150, loaded
