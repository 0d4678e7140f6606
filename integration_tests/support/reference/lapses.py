"""The removals that runs for a batch's skipped extracts would have made, as far as a filled value depends on them."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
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
    is_unclear: bool = False

    @property
    def file(self):
        return self.row["file"]


@dataclass
class Lapse:
    row: dict
    file: int
    back_in: int
    is_sure: bool
    ends_life: bool


def settle_lapses(table, ranked, newest, batch):
    """Gives the table its `lapses`, and its objections to them."""
    table.lapses = {}
    if not table.skipped or not (table.options.filled or table.options.unsent):
        return
    shown = {key: _shown(table, key, newest) for key in set(map(table.key, table.skipped + newest))}
    everything = [one for rows in shown.values() for one in rows]
    old_rows = [row for row in batch if row not in newest + table.skipped]
    losses = defaultdict(list)
    for key, rows in ranked.items():
        ordinary = [row for row in rows if not table.is_marker(row)]
        is_tombstoned = table.options.remove_as == "tombstone" and table.is_live(key)
        writing = rows[rows.index(ordinary[0]) :] if ordinary and is_tombstoned else rows
        winner = writing[0]
        if table.is_stale(key, winner) or table.is_marker(winner) or not winner["unsent"]:
            continue
        lapses = list(_lapses(table, shown[key], everything, old_rows))
        for lapse in [lapse for lapse in lapses if lapse.is_sure]:
            table.lapses[key] = lapse.back_in
            losses[winner is rows[0], lapse.file] += [lapse.row] * lapse.ends_life
        if lapses and _depends_on(table, key, writing, max(lapse.back_in for lapse in lapses)):
            table.objections.append("guard brake")
    for (_, file), lost in losses.items():
        live = [one.row for one in everything if one.file == file and one.is_live and one.is_judged is not False]
        lost_rows, live_rows = ({(table.key(row), *_scope(table, row)): row for row in rows} for rows in (lost, live))
        table.brake(set(lost_rows), live_rows | lost_rows, by_scope=table.options.on_absence != "ignore")


def _lapses(table, shown, everything, old_rows):
    first_file = min(one.file for one in everything if one.is_skipped)
    for before, one, later in zip([None, *shown], shown, shown[1:], strict=False):
        back_in = shown[-1].file if one.is_unclear else later.file
        expires_in = first_file if one.file == -inf else one.file
        if one.is_expired and not one.is_stale and one.file < later.file and expires_in < back_in:
            ends_life = one.is_live or bool(before and before.is_live)
            yield Lapse(one.row, expires_in, back_in, not one.is_unclear, ends_life)
        for scope in {_scope(table, other.row) for other in (shown[:-1] if one.is_unclear else [one])}:
            misses = [judge for judge in _judges(table, scope, everything) if one.file < judge.file < later.file]
            files = {judge.file for judge in misses}
            if files and one.is_judged is not False and _outlasts_grace(table, one, files, old_rows):
                surely_judged = {judge.file for judge in misses if not (judge.is_stale and scope)}
                yield Lapse(one.row, min(files), back_in, one.is_judged and surely_judged == files, one.is_live)


def _depends_on(table, key, ranked, back_in):
    names = [*table.options.filled, *table.options.unsent]
    sure, kept = dict(table.lapses), table.filled(key, ranked)
    table.lapses[key] = back_in
    lapsed, table.lapses = table.filled(key, ranked), sure
    return any(kept[name] != lapsed[name] for name in names)


def _scope(table, row):
    names = table.options.scope if table.options.on_absence != "ignore" else ()
    return tuple((row[name] is None, row[name]) for name in names)


def _shown(table, key, newest):
    """In their order. Of the rows of one date the last is judged: the newest and, among those, one that stays."""
    options, shown = table.options, [Shown(row) for row in newest if table.key(row) == key]
    if key in table.rows:
        row, is_live = {**table.rows[key], "file": -inf}, table.is_live(key)
        is_judged = is_live and _meets_where(table, row)
        shown.append(Shown(row, is_live=is_live, is_expired=is_live and table.is_expired(row), is_judged=is_judged))
    can_tell = "amount" in table.compared or not options.absence_where
    for row in [row for row in table.skipped if table.key(row) == key]:
        is_marker, is_expired = table.is_marker(row), table.is_expired(row) and not table.is_marker(row)
        is_judged = not is_marker and (_meets_where(table, row) if can_tell else None)
        shown.append(Shown(row, True, not (is_expired or is_marker), is_expired, is_judged))
    shown.sort(key=lambda one: (not one.is_judged, not one.is_expired, one.is_live, _scope(table, one.row)))
    shown.sort(key=lambda one: (one.file, _rank(table, one)))
    for one in [one for one in shown if one.is_skipped and options.recency]:
        is_deleted = key in table.deletes and table.version(one.row) <= table.deletes[key]
        one.is_stale = is_deleted or any(_rank(table, one) < _rank(table, o) for o in shown if o.file <= one.file)
    goes_back = any(one.is_stale and one.file < later.file for one, later in pairwise(shown))
    may_keep_scope = "region" in options.scope and ("region" not in table.compared or "region" in options.filled)
    if goes_back or (may_keep_scope and len({_scope(table, one.row) for one in shown[:-1]}) > 1):
        for one in shown:
            one.is_unclear, one.is_judged = True, None
    return shown


def _rank(table, one):
    return table.version(one.row), one.is_skipped and table.is_marker(one.row)


def _meets_where(table, row):
    return not table.options.absence_where or row["amount"] not in (2, None)


def _judges(table, scope, everything):
    skipped = [one for one in everything if one.is_skipped and table.options.on_absence != "ignore"]
    return [one for one in skipped if _scope(table, one.row) == scope and (not scope or one.is_live or one.is_expired)]


def _outlasts_grace(table, one, misses, old_rows):
    options = table.options
    if not options.grace:
        return True
    is_dated, key = "file" in options.times, table.key(one.row)
    first, last = (min(misses), max(misses)) if is_dated else (table.now, table.now)
    waited = table.grace.first_misses.get(key) if one.file == -inf else None
    sightings = [row["file"] for row in old_rows if is_dated and table.key(row) == key]
    if waited is not None and max(sightings, default=-inf) <= waited:
        first = waited
    return hours_at(last) - hours_at(first) >= options.grace
