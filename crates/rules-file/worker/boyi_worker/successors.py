"""For the one-ply check: turns each position one move into a case back into an input, if it can."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any

import boyi
from boyi_worker.moves import Listed, listed, without_moves, worth
from boyi_worker.positions import checked_moves, flat_parts, key_of
from boyi_worker.rules import NOTHING, Fields, Rules
from boyi_worker.serve import Worker, request

# If there are too many moves to follow all, only so many are kept that their cases total about this
# many characters.
SOME_MOVES_TEXT = 400_000
# How `moves` has returned several moves so far: holds True if ever lazily, as a generator does, and
# False if ever as a list. Only a lazy `moves` is cheap to call on a position with very many moves.
_was_lazy: set[bool] = set()


def _readings(names: list[str], fields: Fields, start: Any, after: Any) -> Iterator[Any]:
    """Candidate values for the fields `names`, such that `start` might return position `after`."""
    if len(names) == 1:
        start, after = [start], [after]
    yield after
    # If the start is `n - 1`, say, each field changes by as much as the position did.
    yield [fields[name] + new - old for name, old, new in zip(names, start, after)]


def _case_starting_at(rules: Rules, fields: Fields, start: Any, parts: list[Any]) -> Any:
    """The case whose start is `parts`, or `None`. The fields are guessed, and checked by
    `start`."""
    assert rules.start is not None
    lengths = {name: getattr(kind, "len", None) for name, kind in rules.kinds.items()}
    names = [name for name in rules.start.names if name not in lengths.values()]
    after = tuple(parts) if isinstance(start, boyi.Sum) or len(parts) != 1 else parts[0]
    try:
        for reading in _readings(names, fields, start, after):
            changed = dict(fields, **dict(zip(names, reading)))
            for name in names:
                if isinstance(rules.kinds[name], boyi.Str):
                    changed[name] = "".join(changed[name])
                length = lengths[name]
                if isinstance(length, str) and length in fields:
                    changed[length] = len(changed[name])
            case = rules.case(changed)
            same_rules = all(changed[name] == fields[name] for name in rules.moves.names)
            if same_rules and key_of(list(flat_parts(rules.start(changed)))) == key_of(parts):
                return case
    except Exception:
        # The field values were only candidates, so the user's `start` may well fail on them.
        pass
    return None


@request
def successors(worker: Worker, case: list[Any], limit: int, is_many: bool) -> list[Any] | None:
    """For each first move: its points, and the case or ending that it leads to, or else "other".

    With more than `limit` moves the reply is `None`, unless `moves` is a generator. Then the first
    moves are listed, and one "other" stands for the rest.
    """
    rules = worker.rules
    # Finding the next cases calls `start` on them. If `start` sets globals, that would overwrite
    # those of the current case, so give up.
    if rules.start is None or rules.state.lasts_one_case:
        return None
    fields = worker.read_case(case)
    # In the next case the other player moves first. That is a different game if the rules tell the
    # players apart.
    favours_first = rules.play == "score" and rules.may_end_in_score
    if rules.sided or rules.may_name_a_player or favours_first:
        return None
    if is_many and _was_lazy != {True}:
        return None
    start = worker.call(rules.start)
    worker.running = rules.moves
    parts = list(flat_parts(start))
    found: list[tuple[int, Listed]] = []
    function, arguments = rules.moves.bind(fields)
    is_cut = False
    for index, part in enumerate(parts):
        rules.expanding = part
        result = function(part, *arguments)
        if isinstance(result, boyi._Ending):
            rules.expanding = NOTHING
            is_plain = len(parts) == 1 and rules.play != "score"
            return [(0, {"end": worth(result, 0)})] if is_plain else None
        # The later parts are still asked, since one of them may end the game.
        room = 1 if is_cut else limit + 1 - len(found)
        moves = [(index, listed(move)) for move in islice(checked_moves(result), room)]
        rules.expanding = NOTHING
        found += moves
        is_cut |= len(found) > limit
        is_list = isinstance(result, (list, tuple, set))
        if len(moves) > 1:
            _was_lazy.add(not is_list)
        is_long_list = is_list and len(result) > limit
        if is_cut and (is_long_list or len(parts) > limit):
            return None
    if is_cut:
        del found[min(limit, 1 + SOME_MOVES_TEXT // len(repr(case))) :]
    leads: list[Any] = [(0, "other")] * is_cut
    for index, move in found:
        if isinstance(move.became, boyi._Ending):
            lead: Any = "other" if rules.play == "score" else {"end": worth(move.became, 0)}
        else:
            after = [*parts[:index], *flat_parts(move.became), *parts[index + 1 :]]
            next_case = _case_starting_at(rules, fields, start, after)
            lead = "other" if next_case is None else {"case": (next_case, move.again)}
        leads.append((move.gain, lead))
    return leads or [(0, {"end": without_moves(rules.play)})]
