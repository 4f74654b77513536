def check_output(ignore_case: bool) -> int:
    """Judges standard input, when called as `check.py INPUT ANSWER FEEDBACK_DIR`."""
    with open(sys.argv[1], "rb") as file:
        text = Text(file.read())
    words = (word.decode(errors="replace") for word in sys.stdin.buffer.read().split())
    reason = None
    text.start_line()
    for _ in cases(text):
        reason = refusal(read_case(text), lambda: next(words, None), ignore_case)
        if reason is not None:
            break
    if reason is None and next(words, None) is not None:
        reason = "the output goes on after the last case"
    if reason is None:
        return ACCEPT
    with open(f"{sys.argv[3]}/judgemessage.txt", "w", encoding="utf-8") as feedback:
        print(reason, file=feedback)
    return REJECT
