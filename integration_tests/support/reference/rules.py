"""The rules of docs/rules.md, one row at a time. It shares nothing with the SQL."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import dropwhile
from math import inf

from reference.lapses import settle_lapses
from reference.withheld import RUN_TIME, Grace, Quarantine

KEY = ("shop", "id")
VALUES = ("region", "amount", "note")
STORED = (*KEY, "v", "seq", *VALUES)
SENT = (*STORED, "op", "file")
NULL_KEY = (None, None)
PLACEHOLDER = "?"
NEVER = ((), False)  # Ranks below every row.
# Each rule's SQL, and the same in Python. In each run another id is banned.
RULES = {
    "banned": ("id in (select id from $bans)", lambda row, run: row["id"] == run % 3),
    "cheap": ("amount = 1 and region = 1", lambda row, run: (row["amount"], row["region"]) == (1, 1)),
    "no_op": ("op is null and note <> 'x'", lambda row, run: row["op"] is None and row["note"] not in ("x", None)),
}


class RefusedError(Exception):
    pass


@dataclass(frozen=True)
class Options:
    recency: tuple = ()
    winner: str = "latest"
    on_tie: str = "warn"
    on_null_key: str = "warn"
    ignored: tuple = ()
    excluded: tuple = ()
    filled: tuple = ()
    unsent: tuple = ()  # as PLACEHOLDER
    on_absence: str = "ignore"
    scope: tuple = ()
    absence_where: bool = False  # amount <> 2
    extracts: bool = False  # by `file`
    brake: tuple = (1, 0)  # fraction, allowance
    markers: bool = False  # op = 'd'
    expiry: bool = False  # amount = 3
    remove_as: str = "delete"
    on_schema_change: str = "append_new_columns"
    history: bool = False
    times: tuple = ()  # the columns whose numbers are sent as times
    valid_from: str | None = None
    rules: tuple = ()  # of the quarantine, by their names in RULES
    grace: float | None = None

    @property
    def tombstones(self):
        return self.on_absence == "tombstone" or (self.remove_as == "tombstone" and (self.markers or self.expiry))


def pick(row, names):
    return tuple(row[name] for name in names)


@dataclass
class Table:
    """Rows carry `changed` and `deleted`: the number of the run that set each time.

    One column, `extra`, may come and go. `strays` are rows that another writer added under a stored key.
    """

    options: Options
    rows: dict = field(default_factory=dict)
    deletes: dict = field(default_factory=dict)
    # By key: a stored version, and for each value that it did not send the rank of the row or marker that did.
    senders: dict = field(default_factory=dict)
    skipped: list = field(default_factory=list)  # The rows of the last batch's older extracts that were never applied.
    lapses: dict = field(default_factory=dict)  # By key: the extract in which it came back, after one of those lost it.
    extracts: dict = field(default_factory=dict)
    strays: list = field(default_factory=list)
    sent: tuple = STORED
    extra_type: str | None = None
    erased: set = field(default_factory=set)
    quarantine: Quarantine = field(default_factory=Quarantine)
    grace: Grace = field(default_factory=Grace)
    now: int = 0
    dates: dict = field(default_factory=dict)  # Of the extracts at hand, by scope.
    marked: set = field(default_factory=set)  # The keys whose winner was a marker in the last batch.
    objections: list = field(default_factory=list)  # They refuse the run unless something else does sooner.

    @property
    def columns(self):
        return (*STORED, "extra") if self.extra_type else STORED

    @property
    def updated(self):
        options = self.options
        return [
            name for name in self.sent if name not in KEY and (name in options.recency or name not in options.excluded)
        ]

    @property
    def compared(self):
        return [name for name in self.updated if name not in self.options.ignored]

    def kept_elsewhere(self):
        """The rows in the state whose values count as stored."""
        return [held.row for held in self.quarantine.held]

    def follow_columns(self, batch, extra_type):
        """Returns the batch in the table's types. Numbers need no cast in Python, and no text here is a number."""
        syncs = self.options.on_schema_change == "sync_all_columns"
        held = [*self.rows.values(), *self.strays]
        self.sent = (*STORED, "extra") if extra_type else STORED
        if extra_type not in (None, "varchar") and not self.extra_type:
            self.read_old_extras_as_numbers(extra_type)
        if not self.extra_type or (syncs and not extra_type):
            self.extra_type = extra_type
            for row in held:
                row["extra"] = None
        elif self.extra_type != "varchar" and any(isinstance(row.get("extra"), str) for row in batch):
            if not syncs and any(row["extra"] is not None for row in [*held, *self.kept_elsewhere()]):
                raise RefusedError("the cast of extra")
            self.extra_type = "varchar"
        batch = [{"extra": None, **row} for row in batch]
        for row in [*held, *self.kept_elsewhere(), *batch]:
            if self.extra_type == "varchar" and row["extra"] is not None:
                row["extra"] = str(row["extra"])
        return batch

    def read_old_extras_as_numbers(self, extra_type):
        """Held rows keep the values of a dropped column, so one that comes back must be able to hold them."""
        fitting = r"\d+(\.\d+)?" if extra_type == "double precision" else r"\d+(\.0)?"
        for row in [held.row for held in self.quarantine.held if held.row["extra"] is not None]:
            if not re.fullmatch(fitting, str(row["extra"])):
                raise RefusedError("in extra that the model's")
            row["extra"] = int(row["extra"]) if isinstance(row["extra"], str) else row["extra"]

    def read(self, batch):
        """Less its blank lines, and with the names of the values that were not sent in each row's `unsent`."""
        options = self.options
        for row in batch:
            if options.on_null_key == "allow" or set(row.values()) != {None}:
                unsent = {name for name in options.unsent if row[name] == PLACEHOLDER}
                unsent |= {name for name in options.filled if row[name] is None}
                yield {**row, **dict.fromkeys(unsent), "unsent": unsent}

    def repair(self):
        for stray in self.strays:
            key = pick(stray, KEY)
            ranked = self.ranked([{**row, "op": None} for row in (stray, self.rows[key])])
            if self.options.on_tie == "error" and self.is_tied(ranked):
                raise RefusedError("no single winner")
            if self.options.on_null_key == "error" and key == NULL_KEY:
                raise RefusedError("have no key")
            self.rows[key] = ranked[0]
            self.senders.pop(key, None)
            for name in self.options.filled:
                ranked[0][name] = next((row[name] for row in ranked if row[name] is not None), None)
        self.strays = []

    def loses_keyless_rows(self, rows, is_replaced):
        values = [name for name in self.compared if name not in self.options.recency]
        ordinary = [row for row in rows if not self.is_marker(row)]
        if len({pick(row, [*self.options.recency, *values]) for row in ordinary}) > 1:
            return True
        if is_replaced or not self.is_live(NULL_KEY):
            return False
        stored = self.rows[NULL_KEY]
        return any(row[name] != stored[name] for row in ordinary for name in values if name not in row["unsent"])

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

    def may_lack_its_date(self, row):
        return self.options.extracts and row["file"] is None and self.key(row) in self.erased

    def newest_extracts(self, batch):
        options = self.options
        if not options.extracts:
            return batch
        if any(row["file"] is None for row in batch):
            raise RefusedError("leaves the extract unknown")
        newest = dict(self.extracts)
        for row in batch:
            scope = pick(row, options.scope)
            newest[scope] = max(row["file"], newest.get(scope, row["file"]))
        self.refuse_pages(batch)
        read = [row for row in batch if row["file"] == newest[pick(row, options.scope)]]
        self.dates = {pick(row, options.scope): row["file"] for row in read}
        unapplied = [row for row in batch if row["file"] > self.extracts.get(pick(row, options.scope), -inf)]
        self.skipped = [row for row in unapplied if row not in read and self.key(row) not in self.erased]
        remembered = [row for row in read if not options.scope or self.key(row) not in self.erased]
        self.extracts |= {pick(row, options.scope): row["file"] for row in remembered}
        return read

    def refuse_pages(self, batch):
        keys = defaultdict(lambda: defaultdict(set))
        for row in batch:
            if row["file"] > self.extracts.get(pick(row, self.options.scope), -inf):
                keys[pick(row, self.options.scope)][row["file"]].add(self.key(row))
        for by_file in keys.values():
            last_two = [by_file[file] for file in sorted(by_file)[-2:]]
            if len(last_two) == 2 and not last_two[0] & last_two[1]:
                self.objections.append("look like pages")

    def seen_at(self, row):
        return self.dates.get(pick(row, self.options.scope), self.now) if "file" in self.options.times else self.now

    def key(self, row):
        return pick(row, KEY)

    def broken_rules(self, row):
        broken = [name for name in self.options.rules if RULES[name][1](row, self.now - RUN_TIME)]
        return "" if self.is_marker(row) else ", ".join(broken)

    def is_same_row(self, one, other):
        telling = [*KEY, *self.options.recency, *self.compared]
        return pick(one, telling) == pick(other, telling)

    def value_order(self, row):
        """A dropped `extra` comes last. Only held rows still have values in it."""
        names = [*self.compared, *self.columns, "op", "file", "extra"]
        return [(row.get(name) is None, row.get(name)) for name in names]

    def by_value(self, rows):
        return sorted(rows, key=self.value_order)

    def ranked(self, rows):
        return sorted(self.by_value(rows), key=lambda row: (self.version(row), self.is_marker(row)), reverse=True)

    def is_tied(self, ranked):
        level = [row for row in ranked if self.version(row) == self.version(ranked[0])]
        if self.is_marker(ranked[0]):
            return not all(map(self.is_marker, level))
        return len({pick(row, self.compared) for row in level}) > 1

    @property
    def traced(self):
        options = self.options
        return [name for name in (*options.filled, *options.unsent) if name in self.compared and options.recency]

    def rank(self, row):
        return self.version(row), self.is_marker(row)

    def skipped_senders(self, key, winner):
        recency, newest = self.options.recency, self.version(winner)
        rows = self.ranked([row for row in self.skipped if self.key(row) == key])
        rows = [row for row in rows if self.is_marker(row) or row["file"] >= self.lapses.get(key, -inf)]
        rows = [row for row in rows if not (recency and self.is_marker(row) and self.version(row) >= newest)]
        rows.sort(key=lambda row: (self.version(row), row["file"]), reverse=True)
        return [row | {name: winner[name] for name in recency if self.version(row) > newest} for row in rows]

    def newest_sent(self, key, ranked, name):
        """The rank of the row that a column's value comes from, and that value. A marker sends NULL."""
        offers = [
            (self.rank(row) if self.options.recency else (), None if self.is_marker(row) else row[name])
            for row in [*ranked, *self.skipped_senders(key, ranked[0])]
            if self.is_marker(row) or name not in row["unsent"]
            if key not in self.deletes or self.version(row) > self.deletes[key]
        ]
        if key in self.rows and key not in self.lapses:
            own = self.version(self.rows[key])
            version, ranks = self.senders.get(key, (None, {}))
            rank = ranks.get(name, (own, False)) if version == own else (own, False)
            offers.append((rank if self.options.recency else (), self.rows[key][name] if self.is_live(key) else None))
        return max(offers, key=lambda offer: offer[0], default=(NEVER, None))

    def filled(self, key, ranked):
        """The winner, with the values that it takes and with their `senders`."""
        sent = {name: self.newest_sent(key, ranked, name) for name in (*self.options.filled, *self.options.unsent)}
        values = {name: value for name, (_, value) in sent.items()}
        return {**ranked[0], **values, "senders": {name: sent[name][0] for name in self.traced}}

    def give_late_values(self, key, winner):
        """Returns whether the live row has gained a value, though the winner is stale."""
        stored = self.rows[key]
        gains = pick(winner, self.traced) != pick(stored, self.traced)
        stored.update({name: winner[name] for name in self.traced})
        self.senders[key] = (self.version(stored), winner["senders"])
        return gains

    def write_last_values(self, key, ranked):
        """Before a marker tombstones a live row."""
        if rows := list(dropwhile(self.is_marker, ranked)):
            (self.give_late_values if self.is_stale(key, rows[0]) else self.write)(key, self.filled(key, rows))

    def write(self, key, row):
        """Returns whether a compared column differed or the row was restored."""
        stored = self.rows[key]
        differs = not self.is_live(key) or pick(row, self.compared) != pick(stored, self.compared)
        stored.update({name: row[name] for name in (self.updated if differs else self.options.recency)})
        return differs

    def remove(self, key, policy, run):
        if policy == "tombstone":
            self.rows[key].update(deleted=run, changed=run)
        else:
            del self.rows[key]

    def remove_unsent(self, key, cause, run):
        self.remove(key, self.options.on_absence if cause == "absence" else self.options.remove_as, run)

    def apply_winner(self, key, ranked, run):
        options = self.options
        winner = self.filled(key, ranked)
        if self.is_stale(key, winner):
            if not self.is_live(key) or self.is_expired(self.rows[key]) or not self.give_late_values(key, winner):
                return "stale"
            self.rows[key].update(changed=run)
            return "updated"
        if self.is_marker(winner) and self.is_live(key) and options.remove_as == "tombstone":
            self.write_last_values(key, ranked)
        if self.is_marker(winner) and options.recency:
            self.deletes[key] = self.version(winner)
            self.senders.pop(key, None)
        if self.is_marker(winner) or self.is_expired(winner):
            if not self.is_live(key):
                return "unchanged"
            self.remove(key, options.remove_as, run)
            return "deleted"
        self.senders[key] = (self.version(winner), winner["senders"])
        if key not in self.rows:
            self.rows[key] = {**{name: winner[name] for name in (*STORED, "extra")}, "changed": run, "deleted": None}
            return "inserted"
        if not self.write(key, winner):
            return "unchanged"
        action = "updated" if self.is_live(key) else "restored"
        self.rows[key].update(changed=run, deleted=None)
        return action

    def is_in_scope(self, row, scopes):
        options = self.options
        is_brought = not options.scope or pick(row, options.scope) in scopes
        return is_brought and (not options.absence_where or row["amount"] not in (2, None))

    def erase(self, key):
        rows = [*self.rows.values(), *self.kept_elsewhere(), dict(zip(KEY, key, strict=True))]
        scope = self.options.scope
        users = [(pick(row, scope), self.key(row)) for row in rows if set(scope) <= set(row)]
        for value in {value for value, user in users if user == key} - {value for value, user in users if user != key}:
            if any(part is not None for part in value):
                self.extracts.pop(value, None)
        for kept in (self.rows, self.deletes, self.senders, self.grace.first_misses):
            kept.pop(key, None)
        self.quarantine.drop(self, {key}, stays=False)
        self.erased.add(key)

    def let_through(self, rows, run, counts):
        """Moves rows into the quarantine and out of it. Returns the rows that compete."""
        options = self.options
        is_feed = options.recency and options.on_absence == "ignore" and not options.extracts
        released = self.quarantine.release(self) if is_feed else []
        if not is_feed:
            self.quarantine.judge_overtaken(self)
        bad = [row for row in rows if self.broken_rules(row)]
        good = [(row, run) for row in rows if row not in bad] + [(held.row, held.last_seen) for held in released]
        self.quarantine.hold(self, bad, run)
        latest = defaultdict(int)
        for row, seen in good:
            self.quarantine.supersede(self, row, seen)
            latest[self.key(row), self.version(row)] = max(seen, latest[self.key(row), self.version(row)])
        new = [held.row for held in self.quarantine.held if held.first_seen == run]
        if sum(any(self.is_same_row(row, other) for other in new) for row in bad) > max(10, len(rows) / 5):
            raise RefusedError("would newly hold")
        competing = [row for row, seen in good if seen == latest[self.key(row), self.version(row)]]
        counts.update(quarantined=len(bad), duplicates=len(good) - len(competing))
        return competing

    def brake(self, lost, among, is_total=False, by_scope=False):
        """`among` has the rows that the `lost` keys are measured against."""
        fraction, allowance = self.options.brake
        parts = [(lost, among, fraction)]
        for scope in {pick(row, self.options.scope) for row in among.values() if by_scope and self.options.scope}:
            keys = {key for key, row in among.items() if pick(row, self.options.scope) == scope}
            parts.append((lost & keys, keys, max(fraction, 0.5)))
        is_braked = any(len(keys) > max(allowance, share * len(base)) for keys, base, share in parts)
        if lost and fraction < 1 and (is_total or is_braked):
            self.objections.append("guard brake")

    def is_old_file(self, read, winners):
        options = self.options
        if options.scope or options.absence_where or options.extracts or options.winner == "earliest":
            return False
        if options.brake[0] == 1 or not any(self.is_stale(key, row) for key, row in winners.items()):
            return False
        newest = max(map(self.version, self.rows.values()), default=self.version(dict.fromkeys(options.recency)))
        return not any(
            self.version(row) > (self.version(self.rows[self.key(row)]) if self.key(row) in self.rows else newest)
            for row in read
        )

    def live_rows(self):
        return {key: dict(row) for key, row in self.rows.items() if self.is_live(key)}

    def refresh(self, old, batch, run, extra_type=None):
        """Loads an empty table that is to take the place of the `old` one."""
        counts = self.load(batch, run, extra_type)
        lost = set(old.live_rows()) - set(self.rows) - self.marked
        self.brake(lost, old.live_rows(), is_total=not counts, by_scope=True)
        self.raise_objections()
        return counts

    def raise_objections(self):
        if self.objections:
            raise RefusedError(self.objections[0])

    def find_absent(self, judged, sent_keys, scopes):
        """Returns the keys to remove for absence."""
        options = self.options
        absent = [key for key in judged if key not in sent_keys]
        if options.grace:
            absent = [key for key in absent if self.grace.miss(key, self.seen_at(self.rows[key]), options.grace)]
        held_keys = {self.key(held.row) for held in self.quarantine.held if self.is_in_scope(held.row, scopes)}
        self.quarantine.drop(self, {*absent, *(key for key in held_keys - sent_keys if not self.is_live(key))})
        return absent

    def load(self, batch, run, extra_type=None):
        """Applies a batch and returns the counts. After RefusedError the table is to be thrown away."""
        options, self.now, self.dates = self.options, RUN_TIME + run, {}
        lines = list(self.read(self.follow_columns(batch, extra_type)))
        batch = [row for row in lines if not self.may_lack_its_date(row)]
        applied = dict(self.extracts)
        newest = self.newest_extracts(batch)
        read = [row for row in newest if self.key(row) not in self.erased]
        counts = Counter(stale=len(lines) - len(read))
        if options.recency and any(self.is_marker(r) and set(pick(r, options.recency)) == {None} for r in read):
            raise RefusedError("could never win")
        self.repair()
        by_key = defaultdict(list)
        for row in self.let_through(read, run, counts):
            by_key[self.key(row)].append(row)
        ranked = {key: self.ranked(rows) for key, rows in by_key.items()}
        settle_lapses(self, ranked, newest, batch)
        if options.on_tie == "error" and any(map(self.is_tied, ranked.values())):
            raise RefusedError("no single winner")
        judges_absence = options.on_absence != "ignore" and (newest or not lines)
        replaces_all = judges_absence and not options.scope and not options.absence_where
        if options.on_null_key == "error" and self.loses_keyless_rows(ranked.get(NULL_KEY, []), replaces_all):
            raise RefusedError("have no key")

        for row in batch:
            if row not in newest and "file" in options.times:
                self.grace.sight(self.key(row), row["file"])
            elif row in newest or row["file"] > applied.get(pick(row, options.scope), -inf):
                self.grace.sight(self.key(row))
        standing = {key: rows[0] for key, rows in ranked.items() if not self.is_stale(key, rows[0])}
        scopes = {pick(row, options.scope) for row in standing.values() if not self.is_marker(row)}
        sent_keys, live = set(map(self.key, read)), self.live_rows()
        judged = {key: row for key, row in live.items() if judges_absence and self.is_in_scope(row, scopes)}
        missed = set(judged) - sent_keys - set(self.grace.first_misses)
        is_old = judges_absence and self.is_old_file(read, {key: rows[0] for key, rows in ranked.items()})
        absent = self.find_absent(judged, sent_keys, scopes) if judges_absence else []
        self.marked = {key for key, row in standing.items() if self.is_marker(row)}

        for key, rows in ranked.items():
            counts[self.apply_winner(key, rows, run)] += 1
            counts["duplicates"] += len(rows) - 1
        for key in absent:
            self.remove_unsent(key, "absence", run)
        expired = [key for key, row in self.rows.items() if self.is_live(key) and self.is_expired(row)]
        for key in expired:
            self.remove_unsent(key, "expiry", run)

        lapsed = {key for key in live if not self.is_live(key)} - self.marked - set(absent)
        is_total = not (lines or ranked) and bool(missed or lapsed == set(live))
        self.brake((missed | lapsed) & set(judged), judged, is_total, by_scope=True)
        self.brake(missed | lapsed, live, is_total)
        if is_old and (missed or counts["inserted"] or counts["restored"]):
            self.objections.append("looks like an old extract")
        self.raise_objections()
        self.quarantine.release_overtaken()
        self.grace.first_misses = {key: time for key, time in self.grace.first_misses.items() if self.is_live(key)}
        counts.update(deleted=len(absent) + len(expired), missing=len(self.grace.first_misses))
        return dict(+counts)
