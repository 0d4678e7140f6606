"""The removals that runs for a batch's skipped extracts would have made, as far as a filled value depends on them."""

from collections import defaultdict
from dataclasses import dataclass
from math import inf

from reference.withheld import hours_at


@dataclass
class Shown:
    """A row that shows its key. `is_judged` is None in a doubt."""

    row: dict
    is_skipped: bool = False
    is_live: bool = False
    is_expired: bool = False
    is_judged: bool | None = False
    is_stale: bool = False

    @property
    def file(self):
        return self.row["file"]


def settle_lapses(table, ranked, newest, batch):
    """Gives the table its `lapses`, and its objections to them."""
    table.lapses = {}
    if not table.skipped or not (table.options.filled or table.options.unsent):
        return
    shown = {key: _shown(table, key, newest) for key in set(map(table.key, table.skipped + newest))}
    everything = [one for rows in shown.values() for one in rows]
    old_rows = [row for row in batch if row not in newest + table.skipped]
    losses, unsure = defaultdict(list), {}
    for key, rows in ranked.items():
        ordinary = [row for row in rows if not table.is_marker(row)]
        is_tombstoned = table.options.remove_as == "tombstone" and table.is_live(key)
        winner = ordinary[0] if ordinary and is_tombstoned else rows[0]
        if table.is_stale(key, winner) or table.is_marker(winner) or not winner["unsent"]:
            continue
        for before, one, later in zip([None, *shown[key]], shown[key], shown[key][1:], strict=False):
            miss = _first_miss_that_removes(table, one, later.file, everything, old_rows)
            expires = one.is_expired and not one.is_stale and later.file > one.file
            is_absent = miss is not None and one.is_judged
            if expires or is_absent:
                table.lapses[key] = later.file
            if winner is rows[0]:
                losses[one.file] += [one.row] * bool(expires and before and before.is_live)
                losses[miss] += [one.row] * bool(is_absent and one.is_live)
                unsure |= {key: later.file} if miss is not None and one.is_judged is None else {}
    for file, lost in losses.items():
        live = [one.row for one in everything if one.file == file and one.is_live and one.is_judged is not False]
        lost_rows, live_rows = ({(table.key(row), *_scope(table, row)): row for row in rows} for rows in (lost, live))
        table.brake(set(lost_rows), live_rows | lost_rows, by_scope=table.options.on_absence != "ignore")
    if any(_depends_on(table, key, ranked[key], back_in) for key, back_in in unsure.items()):
        table.objections.append("guard brake")


def _depends_on(table, key, ranked, back_in):
    sure, kept = dict(table.lapses), table.filled(key, ranked)["note"]
    table.lapses[key] = max(back_in, sure.get(key, -inf))
    lapsed, table.lapses = table.filled(key, ranked)["note"], sure
    return kept != lapsed


def _scope(table, row):
    names = table.options.scope if table.options.on_absence != "ignore" else ()
    return tuple((row[name] is None, row[name]) for name in names)


def _shown(table, key, newest):
    """In their order. Of the rows of one date the last is judged: the newest and, among those, one that stays."""
    options, shown = table.options, [Shown(row) for row in newest if table.key(row) == key]
    if key in table.rows:
        row, is_live = {**table.rows[key], "file": -inf}, table.is_live(key)
        shown.append(Shown(row, is_live=is_live, is_judged=is_live and _meets_where(table, row)))
    for row in [row for row in table.skipped if table.key(row) == key]:
        is_expired = table.is_expired(row) and not table.is_marker(row)
        shown.append(Shown(row, True, not (is_expired or table.is_marker(row)), is_expired, _meets_where(table, row)))
    shown.sort(key=lambda one: (not one.is_judged, not one.is_expired, one.is_live, _scope(table, one.row)))
    shown.sort(key=lambda one: (one.file, table.version(one.row)))
    changes_scope = len({_scope(table, one.row) for one in shown}) > 1
    may_keep_scope = "region" in options.scope and "region" not in table.compared
    for one in shown:
        one.is_stale = any(table.version(one.row) < table.version(o.row) for o in shown if o.file <= one.file)
        is_elsewhere = changes_scope and (one.is_skipped if may_keep_scope else one.is_stale)
        is_untold = one.is_stale or (one.is_skipped and "amount" not in table.compared)
        if is_elsewhere or (options.absence_where and is_untold):
            one.is_judged = None
    return shown


def _meets_where(table, row):
    return not table.options.absence_where or row["amount"] not in (2, None)


def _first_miss_that_removes(table, one, back_in, everything, old_rows):
    options = table.options
    judges = [other for other in everything if other.is_skipped and _scope(table, other.row) == _scope(table, one.row)]
    if options.scope:
        judges = [other for other in judges if (other.is_live or other.is_expired) and not other.is_stale]
    misses = [other.file for other in judges if one.file < other.file < back_in]
    if options.on_absence == "ignore" or not misses:
        return None
    if not options.grace:
        return min(misses)
    is_dated, key = "file" in options.times, table.key(one.row)
    first, last = (min(misses), max(misses)) if is_dated else (table.now, table.now)
    waited = table.grace.first_misses.get(key) if one.file == -inf else None
    sightings = [row["file"] for row in old_rows if is_dated and table.key(row) == key]
    if waited is not None and max(sightings, default=-inf) <= waited:
        first = waited
    return min(misses) if hours_at(last) - hours_at(first) >= options.grace else None
