"""The removals that runs for a batch's skipped extracts would have made, as far as a filled value depends on them."""

from itertools import pairwise
from math import inf

from reference.withheld import hours_at


def find_lapses(table, ranked, old_rows):
    """Returns by key the extract in which it last came back, and the keys for which that is in doubt."""
    options, lapses, doubts = table.options, {}, set()
    has_told_where = not options.absence_where or "amount" in table.compared
    for key, rows in ranked.items():
        ordinary = [row for row in rows if not table.is_marker(row)]
        is_tombstoned = options.remove_as == "tombstone" and table.is_live(key) and not table.is_stale(key, rows[0])
        winner = ordinary[0] if ordinary and is_tombstoned else rows[0]
        if table.is_stale(key, winner) or table.is_marker(winner) or not winner["unsent"]:
            continue
        shown = [{**table.rows[key], "file": -inf, "op": None}] if table.is_live(key) else []
        shown += [row for row in table.skipped + rows if table.key(row) == key]
        shown.sort(key=lambda row: _place(table, row))
        for row, later in pairwise(shown):
            stands = all(table.version(row) >= table.version(one) for one in shown if one["file"] <= row["file"])
            if stands and row in table.skipped and table.is_expired(row) and not table.is_marker(row):
                lapses |= {key: later["file"]} if later["file"] > row["file"] else {}
            if not _is_missed_for_good(table, row, later["file"], old_rows):
                continue
            if options.absence_where and not (stands and (has_told_where or row["file"] == -inf)):
                doubts.add(key)
            elif not options.absence_where or row["amount"] not in (2, None):
                lapses[key] = later["file"]
    return lapses, doubts


def _scope(table, row):
    return [(row[name] is None, row[name]) for name in table.options.scope]


def _place(table, row):
    """Of the rows of one date the last is judged: the newest and, among those, one that stays."""
    is_skipped = row in table.skipped
    is_judged = is_skipped and not (table.options.absence_where and row["amount"] in (2, None))
    is_expired = is_skipped and table.is_expired(row) and not table.is_marker(row)
    return row["file"], table.version(row), not is_judged, not is_expired, _scope(table, row)


def _is_missed_for_good(table, row, back_in, old_rows):
    options = table.options
    judges = [one for one in table.skipped if _scope(table, one) == _scope(table, row)]
    judges = [one["file"] for one in judges if not (options.scope and table.is_marker(one))]
    misses = [file for file in judges if row["file"] < file < back_in]
    if options.on_absence == "ignore" or not misses or not options.grace:
        return options.on_absence != "ignore" and bool(misses)
    is_dated = "file" in options.times
    first, last = (min(misses), max(misses)) if is_dated else (table.now, table.now)
    waited = table.grace.first_misses.get(table.key(row)) if row["file"] == -inf else None
    sightings = [one["file"] for one in old_rows if is_dated and table.key(one) == table.key(row)]
    if waited is not None and max(sightings, default=-inf) <= waited:
        first = waited
    return hours_at(last) - hours_at(first) >= options.grace
