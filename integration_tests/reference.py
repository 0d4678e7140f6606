"""The rules of docs/rules.md, one row at a time. It shares nothing with the SQL."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

KEY = ("shop", "id")
VALUES = ("region", "amount", "note")
STORED = (*KEY, "v", "seq", *VALUES)
SENT = (*STORED, "op", "file")


class RefusedError(Exception):
    pass


@dataclass(frozen=True)
class Options:
    recency: tuple = ()
    winner: str = "latest"
    on_tie: str = "warn"
    ignored: tuple = ()
    excluded: tuple = ()
    filled: tuple = ()
    on_absence: str = "ignore"
    scope: tuple = ()
    absence_where: bool = False  # amount <> 2
    extracts: bool = False  # by `file`
    brake: tuple = (1, 0)  # fraction, allowance
    markers: bool = False  # op = 'd'
    expiry: bool = False  # amount = 3
    remove_as: str = "delete"

    @property
    def updated(self):
        return [name for name in STORED if name not in KEY and (name in self.recency or name not in self.excluded)]

    @property
    def compared(self):
        return [name for name in self.updated if name not in self.ignored]

    @property
    def tombstones(self):
        return self.on_absence == "tombstone" or (self.remove_as == "tombstone" and (self.markers or self.expiry))


def pick(row, names):
    return tuple(row[name] for name in names)


@dataclass
class Table:
    """Rows carry `changed` and `deleted`: the number of the run that set each time."""

    options: Options
    rows: dict = field(default_factory=dict)
    deletes: dict = field(default_factory=dict)
    extracts: dict = field(default_factory=dict)

    def version(self, row):
        sign = -1 if self.options.winner == "earliest" else 1
        return tuple((False, 0) if value is None else (True, sign * value) for value in pick(row, self.options.recency))

    def is_marker(self, row):
        return self.options.markers and row["op"] == "d"

    def is_expired(self, row):
        return self.options.expiry and row["amount"] == 3

    def is_live(self, key):
        return key in self.rows and self.rows[key]["deleted"] is None

    def is_stale(self, key, row):
        return bool(self.options.recency) and (
            (key in self.rows and self.version(row) < self.version(self.rows[key]))
            or (key in self.deletes and self.version(row) <= self.deletes[key])
        )

    def newest_extracts(self, batch):
        options = self.options
        if not options.extracts:
            return batch
        for row in batch:
            scope = pick(row, options.scope)
            self.extracts[scope] = max(row["file"], self.extracts.get(scope, row["file"]))
        return [row for row in batch if row["file"] == self.extracts[pick(row, options.scope)]]

    def ranked(self, rows):
        compared = self.options.compared
        names = [*compared, *(name for name in STORED if name not in compared)]
        by_value = sorted(rows, key=lambda row: [(value is None, value) for value in pick(row, names)])
        return sorted(by_value, key=lambda row: (self.version(row), self.is_marker(row)), reverse=True)

    def is_tied(self, ranked):
        level = [row for row in ranked if self.version(row) == self.version(ranked[0])]
        return not self.is_marker(ranked[0]) and len({pick(row, self.options.compared) for row in level}) > 1

    def filled(self, key, ranked):
        winner = dict(ranked[0])
        markers = [row for row in ranked if self.is_marker(row)]
        donors = [
            row
            for row in ranked
            if not self.is_stale(key, row) and (not markers or self.version(row) > self.version(markers[0]))
        ]
        if self.is_live(key) and all(self.is_stale(key, marker) for marker in markers):
            donors.append(self.rows[key])
        for name in self.options.filled:
            winner[name] = next((row[name] for row in [winner, *donors] if row[name] is not None), None)
        return winner

    def remove(self, key, policy, run):
        if policy == "tombstone":
            self.rows[key].update(deleted=run, changed=run)
        else:
            del self.rows[key]

    def apply_winner(self, key, winner, run):
        options = self.options
        if self.is_stale(key, winner):
            return "stale"
        if self.is_marker(winner) and options.recency:
            self.deletes[key] = self.version(winner)
        if self.is_marker(winner) or self.is_expired(winner):
            if not self.is_live(key):
                return "unchanged"
            self.remove(key, options.remove_as, run)
            return "deleted"
        if key not in self.rows:
            self.rows[key] = {**{name: winner[name] for name in STORED}, "changed": run, "deleted": None}
            return "inserted"
        stored = self.rows[key]
        if self.is_live(key) and pick(winner, options.compared) == pick(stored, options.compared):
            stored.update({name: winner[name] for name in options.recency})
            return "unchanged"
        action = "updated" if self.is_live(key) else "restored"
        stored.update({name: winner[name] for name in options.updated}, changed=run, deleted=None)
        return action

    def in_scope(self, scopes):
        options = self.options
        return [
            key
            for key, row in self.rows.items()
            if self.is_live(key)
            and (not options.scope or pick(row, options.scope) in scopes)
            and (not options.absence_where or row["amount"] not in (2, None))
        ]

    def load(self, batch, run):
        """Applies a batch and returns the counts. After RefusedError the table is to be thrown away."""
        options = self.options
        read = self.newest_extracts(batch)
        counts = Counter(stale=len(batch) - len(read))
        if options.recency and any(self.is_marker(r) and set(pick(r, options.recency)) == {None} for r in read):
            raise RefusedError("could never win")
        by_key = defaultdict(list)
        for row in read:
            by_key[pick(row, KEY)].append(row)
        ranked = {key: self.ranked(rows) for key, rows in by_key.items()}
        if options.on_tie == "error" and any(map(self.is_tied, ranked.values())):
            raise RefusedError("no single winner")

        standing = {key: rows[0] for key, rows in ranked.items() if not self.is_stale(key, rows[0])}
        scopes = {pick(row, options.scope) for row in standing.values() if not self.is_marker(row)}
        judged = self.in_scope(scopes) if options.on_absence != "ignore" and (read or not batch) else []
        absent = [key for key in judged if key not in ranked]
        fraction, allowance = options.brake
        if absent and fraction < 1 and (not batch or len(absent) > max(allowance, fraction * len(judged))):
            raise RefusedError("missing from")

        for key, rows in ranked.items():
            counts[self.apply_winner(key, self.filled(key, rows), run)] += 1
            counts["duplicates"] += len(rows) - 1
        for key in absent:
            self.remove(key, options.on_absence, run)
        expired = [key for key, row in self.rows.items() if self.is_live(key) and self.is_expired(row)]
        for key in expired:
            self.remove(key, options.remove_as, run)
        counts["deleted"] += len(absent) + len(expired)
        return dict(+counts)
