"""Plays one case against the program. The parent carries the words both ways."""

from __future__ import annotations

import random
from typing import Any

from boyi_worker.board import Board, TooLong, Words
from boyi_worker.errors import RulesError
from boyi_worker.moves import Listed, listed, tokens
from boyi_worker.reader import Reader, Refused, quoted
from boyi_worker.search import Rated, Search, search_request
from boyi_worker.serve import Worker

MOST_MOVES = 100_000
SHOWN_MOVES = 6


class Silent(BaseException):
    """The program has ended, or has been stopped."""


def _text(move: Listed) -> str:
    return " ".join(tokens(move.words))


class Replies:
    """Chooses where boyi has no winning move: along `line`, then by `seed` or else the first."""

    def __init__(self, line: list[int], seed: int | None) -> None:
        self.line, self.dice = line, None if seed is None else random.Random(seed)
        # How many moves there were at each choice.
        self.widths: list[int] = []

    def choose(self, count: int) -> int:
        if count == 1:
            return 0
        self.widths.append(count)
        if len(self.widths) <= len(self.line):
            # A program that plays by chance may have led elsewhere this time.
            return self.line[len(self.widths) - 1] % count
        return self.dice.randrange(count) if self.dice else 0


class Game:
    """`search` is given only if it has reached the case and found that the program can win."""

    def __init__(
        self, worker: Worker, search: Search | None, replies: Replies, ignore_case: bool, most: int
    ) -> None:
        assert worker.rules.interactive is not None
        self.worker, self.search, self.replies = worker, search, replies
        self.terms = worker.rules.interactive
        self.reader = Reader(self._next_word, ignore_case)
        start = worker.call(worker.rules.start)
        worker.running = worker.rules.moves
        self.board = Board(worker.rules, worker.fields, start, self.reader.fold, most)
        # Each line of the dialogue, as whether the program said it, and its text.
        self.lines: list[tuple[bool, str]] = []
        self.unsent: list[str] = []
        # The line with which the program gave up the win, and what it should have said.
        self.blunder: tuple[int, str] | None = None
        self._rated: dict[Any, list[Rated]] = {}

    def _next_word(self) -> str:
        unsent, self.unsent = self.unsent, []
        word: str | None = self.worker.ask({"aside": unsent})
        if word is None:
            raise Silent
        return word

    def say(self, line: str) -> None:
        self.unsent.append(line)
        self.lines.append((False, line))

    def note_heard(self) -> None:
        if self.reader.taken:
            self.lines.append((True, " ".join(self.reader.taken)))
            self.reader.taken.clear()

    def rated_moves(self, position: Any, key: Any) -> list[Rated]:
        assert self.search is not None
        if key not in self._rated:
            self._rated[key] = self.search.rated_moves(position, key[1])
            self.board.spend(len(self._rated[key]))
        return self._rated[key]

    def hear_side(self) -> int:
        if self.terms.turn is not None:
            return self.terms.turn
        sides = [[self.reader.fold(word) for word in side.split()] for side in self.terms.words]
        heard: list[str] = []
        while heard not in sides:
            heard.append(self.reader.fold(self.reader.take("a side")))
            if not any(side[: len(heard)] == heard for side in sides):
                choices = " or ".join(map(quoted, self.terms.words))
                said = quoted(" ".join(self.reader.taken))
                raise Refused(f"the program says {said}, but must choose a side with {choices}")
        self.note_heard()
        side = sides.index(heard)
        if self.search and (self.search.value(self.board.position) > 0) != (side == 0):
            self.blunder = len(self.lines) - 1, self.terms.words[1 - side]
        return side

    def hear_move(self) -> tuple[int | None, Any]:
        board = self.board
        if self.terms.hear:
            move = self.worker.call(self.terms.hear, self.reader, board.position, turn=board.turn)
            if (move is None) == bool(self.reader.taken):
                raise RulesError("`hear` must read a move and return it, or else do neither")
            self.worker.running = self.worker.rules.moves
            if move is not None:
                return None, listed(move).became
        words: Words = ()
        found: tuple[int, Listed] | bool = True
        while found is True:
            words += (self.reader.fold(self.reader.take("a move")),)
            found = board.look_up(words)
        if isinstance(found, tuple):
            return found[0], found[1].became
        legal = [quoted(_text(move)) for move in board.some_moves(SHOWN_MOVES)]
        others = board.count_moves() - len(legal)
        raise Refused(
            f"no legal move begins with {quoted(' '.join(self.reader.taken))}. The legal ones are "
            f"{', '.join(legal)}{f' and {others} more' if others else ''}"
        )

    def programs_move(self, side: int) -> None:
        board = self.board
        before = (board.position, board.key()) if self.search and not self.blunder else None
        board.play(*self.hear_move())
        self.note_heard()
        if before is None:
            return
        worth = board.result(side)
        if worth is None:
            worth = -max(rated.value for rated in self.rated_moves(board.position, board.key()))
        if worth <= 0:
            better = min(self.rated_moves(*before), key=_rank)
            self.blunder = len(self.lines) - 1, _text(better.move)

    def own_move(self) -> None:
        board = self.board
        if self.blunder:
            best = min(self.rated_moves(board.position, board.key()), key=_rank)
            part, move = best.part, best.move
        else:
            part, move = board.nth_move(self.replies.choose(board.count_moves()))
        self.say(_text(move))
        board.play(part, move.became)

    def run(self) -> None:
        """Returns if the program wins."""
        board, side, seen = self.board, self.hear_side(), set()
        for _ in range(MOST_MOVES):
            if board.result(side) is not None:
                break
            if board.turn == side:
                self.programs_move(side)
                continue
            # boyi never repeats a position that it can win, so this one is a draw.
            if self.blunder and board.key() in seen:
                raise Refused("the position repeats and boyi can hold it, so the game is a draw")
            if self.blunder:
                seen.add(board.key())
            self.own_move()
        result = board.result(side)
        if result is None:
            raise Refused(f"the game is not over after {MOST_MOVES:,} moves")
        if result <= 0:
            raise Refused("the program has lost" if result else "the game has ended in a draw")
        if self.terms.won is not None:
            self.say(self.terms.won)


def _rank(rated: Rated) -> tuple[int, int]:
    """The best move sorts first: the quickest win, which in a game with cycles makes progress."""
    return -rated.value, rated.length or MOST_MOVES


@search_request
def play(
    worker: Worker,
    search: Search,
    searched: bool,
    line: list[int],
    seed: int | None,
    ignore_case: bool,
    most_listed: int,
) -> dict[str, Any]:
    replies = Replies(line, seed)
    game = Game(worker, search if searched else None, replies, ignore_case, most_listed)
    end: Any = "won"
    try:
        game.run()
    except Refused as refusal:
        end = {"failed": str(refusal)}
    except Silent:
        end = "silent"
    except TooLong:
        end = "too_long"
    game.note_heard()
    return {
        "end": end,
        "lines": game.lines,
        "unsent": game.unsent,
        "blunder": game.blunder,
        "widths": replies.widths,
        "listed": game.board.listed,
    }
