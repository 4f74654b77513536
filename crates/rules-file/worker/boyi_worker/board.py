"""A game in play: its position, its legal moves by their words, and its end."""

from __future__ import annotations

from itertools import islice
from typing import Any, Callable

from boyi import DRAW, FIRST, LOSE, SECOND, WIN, Sum, _Ending
from boyi_worker.errors import RulesError, brief
from boyi_worker.moves import Listed, MoveLister, tokens
from boyi_worker.positions import flat_parts, key_of
from boyi_worker.rules import Fields, Rules

Words = tuple[str, ...]


class TooLong(BaseException):
    """The game has more moves to list than it was allowed."""


class Menu:
    """The moves of one part for one player, by their words."""

    def __init__(self, board: Board, part: Any, moves: list[Listed]) -> None:
        self.moves = moves
        self.by_words: dict[Words, Listed] = {}
        # The words that some longer move begins with.
        self.beginnings: set[Words] = set()
        for move in moves:
            words = board.words_of(move, part)
            known = self.by_words.setdefault(words, move)
            if known is not move and _key(known.became) != _key(move.became):
                raise board.ambiguous(words)
            self.beginnings.update(words[:length] for length in range(1, len(words)))
        for words in self.beginnings.intersection(self.by_words):
            raise board.ambiguous(words)


def _key(became: Any) -> Any:
    return became if isinstance(became, _Ending) else key_of(list(flat_parts(became)))


class Board:
    """`fold` makes words equal that count as the same."""

    def __init__(
        self, rules: Rules, fields: Fields, start: Any, fold: Callable[[str], str], most_listed: int
    ) -> None:
        self.rules, self.fold, self.lister = rules, fold, MoveLister(rules, fields)
        self.listed, self.most_listed = 0, most_listed
        self.parts, self.is_sum = list(flat_parts(start)), isinstance(start, Sum)
        self.turn = 0
        # The worth of the game to the first player, once a move has ended it.
        self._ended: int | None = None
        self._known: dict[Any, Menu | _Ending] = {}
        self._menus: list[Menu | _Ending] | None = None

    @property
    def position(self) -> Any:
        return Sum(self.parts) if self.is_sum else self.parts[0]

    def key(self) -> Any:
        return key_of(self.parts), self.turn

    def words_of(self, move: Listed, part: Any) -> Words:
        words = () if move.words is None else tuple(map(self.fold, tokens(move.words)))
        if not words:
            raise RulesError(
                f"in interactive play every move needs words, but that from {brief(part)} to "
                f"{brief(move.became)} has none; write it as Move(words, move)",
                self.rules.moves.place,
            )
        return words

    def ambiguous(self, words: Words) -> RulesError:
        return RulesError(
            f"at {brief(self.position)}, `{' '.join(words)}` names a move and also names or begins "
            "another; no move's words may be the first words of another's",
            self.rules.moves.place,
        )

    def spend(self, moves: int) -> None:
        self.listed += moves
        if self.listed > self.most_listed:
            raise TooLong

    def _menu(self, part: Any) -> Menu | _Ending:
        key = key_of(part), self.rules.sided and self.turn
        if key not in self._known:
            moves = self.lister.moves(part, self.turn, self.most_listed - self.listed + 1)
            self.spend(1 if isinstance(moves, _Ending) else 1 + len(moves))
            self._known[key] = moves if isinstance(moves, _Ending) else Menu(self, part, moves)
        return self._known[key]

    def _all_menus(self) -> list[Menu | _Ending]:
        if self._menus is None:
            # Looking a part up costs about a quarter of listing a move.
            self.spend(len(self.parts) // 4)
            self._menus = [self._menu(part) for part in self.parts]
        return self._menus

    def menus(self) -> list[Menu]:
        """One for each part, in a game that is not over."""
        return [menu for menu in self._all_menus() if isinstance(menu, Menu)]

    def _worth(self, ending: _Ending) -> int:
        """To the player to move."""
        sign = 1 - 2 * self.turn
        worths = {WIN: 1, LOSE: -1, DRAW: 0, FIRST: sign, SECOND: -sign}
        if ending not in worths:
            raise RulesError(f'{brief(ending)} gives points, which needs play = "score"')
        return worths[ending]

    def result(self, player: int) -> int | None:
        """1, 0 or -1 for `player`, if the game is over."""
        if self._ended is not None:
            return -self._ended if player else self._ended
        menus = self._all_menus()
        if endings := [self._worth(menu) for menu in menus if isinstance(menu, _Ending)]:
            worth = max(endings)
        elif any(menu.moves for menu in self.menus()):
            return None
        else:
            worth = 1 if self.rules.play == "misere" else -1
        return worth if player == self.turn else -worth

    def count_moves(self) -> int:
        return sum(len(menu.moves) for menu in self.menus())

    def nth_move(self, nth: int) -> tuple[int, Listed]:
        for part, menu in enumerate(self.menus()):
            if nth < len(menu.moves):
                return part, menu.moves[nth]
            nth -= len(menu.moves)
        raise IndexError(nth)

    def some_moves(self, count: int) -> list[Listed]:
        return list(islice((move for menu in self.menus() for move in menu.moves), count))

    def look_up(self, words: Words) -> tuple[int, Listed] | bool:
        """The move that `words` name, with its part; or else whether more words could name one."""
        menus = self.menus()
        goes_on = any(words in menu.beginnings for menu in menus)
        named = [
            (i, menu.by_words[words]) for i, menu in enumerate(menus) if words in menu.by_words
        ]
        effects = {(key_of(self.parts[part]), _key(move.became)) for part, move in named}
        if len(effects) + goes_on > 1:
            raise self.ambiguous(words)
        return named[0] if named else goes_on

    def play(self, part: int | None, became: Any) -> None:
        """Replaces one part, or with `None` the whole position, and passes the turn."""
        if isinstance(became, _Ending):
            self._ended = self._worth(became) * (1 - 2 * self.turn)
        elif part is None:
            self.parts, self.is_sum = list(flat_parts(became)), isinstance(became, Sum)
        else:
            self.parts[part : part + 1] = flat_parts(became)
            self.is_sum |= isinstance(became, Sum)
        self.turn, self._menus = 1 - self.turn, None
