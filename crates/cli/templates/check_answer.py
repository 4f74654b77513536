"""Called as `validate.py INPUT < ANSWER`. Exits 42 to accept the answer file, and 43 to reject it.

The answer to a test that boyi wrote must be unchanged. Any other must only be tidy.
"""

import hashlib
import sys
import uuid

# By fingerprints, the answer to each input that boyi wrote.
KNOWN: "dict[str, str]" = {}


def fingerprint(data: bytes) -> str:
    return str(uuid.UUID(bytes=hashlib.sha1(bytes(16) + data).digest()[:16], version=5))


def is_tidy(answer: bytes) -> bool:
    *lines, unfinished = answer.split(b"\n")
    return bool(lines) and not unfinished and all(b" ".join(x.split()) == x for x in lines)


with open(sys.argv[1], "rb") as file:
    known = KNOWN.get(fingerprint(file.read()))
answer = sys.stdin.buffer.read()
sys.exit(42 if (fingerprint(answer) == known if known else is_tidy(answer)) else 43)
