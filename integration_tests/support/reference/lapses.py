"""The removals that runs for a batch's skipped extracts would have made, as far as a filled value depends on them."""

from collections import defaultdict
from math import inf

from reference.withheld import hours_at


def find_lapses(table, ranked, old_rows):
    """Returns by key the extract in which it last came back, and the keys for which that is in doubt."""
    options, lapses, doubts, losses = table.options, {}, set(), defaultdict(dict)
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
        for before, row, later in zip([None, *shown], shown, shown[1:], strict=False):
            stands = all(table.version(row) >= table.version(one) for one in shown if one["file"] <= row["file"])
            if stands and _is_expired(table, row) and later["file"] > row["file"]:
                lapses[key] = later["file"]
                if winner is rows[0] and before and _is_live(table, before):
                    losses[row["file"]][key] = row
            first_miss = _first_miss_that_removes(table, row, later["file"], old_rows)
            if first_miss is None:
                continue
            if options.absence_where and not (stands and (has_told_where or row["file"] == -inf)):
                doubts.add(key)
            elif not options.absence_where or row["amount"] not in (2, None):
                lapses[key] = later["file"]
                if winner is rows[0] and _is_live(table, row):
                    losses[first_miss][key] = row
    for file, lost in losses.items():
        live = [row for row in table.skipped if row["file"] == file and _is_live(table, row)]
        is_narrowed = options.absence_where and has_told_where
        _brake(table, lost.values(), [row for row in live if not (is_narrowed and row["amount"] in (2, None))])
    return lapses, doubts


def _brake(table, lost, shown):
    scope = table.options.scope if table.options.on_absence != "ignore" else ()
    lost, shown = ({(table.key(row), *(row[name] for name in scope)): row for row in rows} for rows in (lost, shown))
    table.brake(set(lost), shown | lost, by_scope=bool(scope))


def _is_expired(table, row):
    return row in table.skipped and table.is_expired(row) and not table.is_marker(row)


def _is_live(table, row):
    return row not in table.skipped or not (table.is_expired(row) or table.is_marker(row))


def _scope(table, row):
    return [(row[name] is None, row[name]) for name in table.options.scope]


def _place(table, row):
    """Of the rows of one date the last is judged: the newest and, among those, one that stays."""
    is_judged = row in table.skipped and not (table.options.absence_where and row["amount"] in (2, None))
    stays = not is_judged, not _is_expired(table, row), _is_live(table, row)
    return row["file"], table.version(row), stays, _scope(table, row)


def _first_miss_that_removes(table, row, back_in, old_rows):
    options = table.options
    judges = [one for one in table.skipped if _scope(table, one) == _scope(table, row)]
    judges = [one["file"] for one in judges if not (options.scope and table.is_marker(one))]
    misses = [file for file in judges if row["file"] < file < back_in]
    if options.on_absence == "ignore" or not misses:
        return None
    if not options.grace:
        return min(misses)
    is_dated = "file" in options.times
    first, last = (min(misses), max(misses)) if is_dated else (table.now, table.now)
    waited = table.grace.first_misses.get(table.key(row)) if row["file"] == -inf else None
    sightings = [one["file"] for one in old_rows if is_dated and table.key(one) == table.key(row)]
    if waited is not None and max(sightings, default=-inf) <= waited:
        first = waited
    return min(misses) if hours_at(last) - hours_at(first) >= options.grace else None
