"""The rules of docs/history.md, one row at a time. Versions are replaced in place here, which the SQL never does.

A time is a number: a value of a column that is sent as a time, or RUN_TIME plus the number of a run.
"""

from collections import defaultdict
from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import groupby
from math import inf

from reference.rules import STORED, RefusedError, Table, pick
from reference.withheld import RUN_TIME


@dataclass
class Event:
    kind: str
    time: int
    row: dict


@dataclass
class Life:
    versions: dict = field(default_factory=dict)
    closing: Event | None = None
    returned_at: int | None = None
    first_version: tuple = ()  # The one that returned.

    @property
    def events(self):
        return [self.versions[version] for version in sorted(self.versions)] + [self.closing] * bool(self.closing)

    @property
    def end(self):
        return max(event.time for event in self.events)


@dataclass
class TableWithHistory(Table):
    lives: dict = field(default_factory=lambda: defaultdict(list))
    rows_ever_kept: list = field(default_factory=list)
    keeps_extra: bool = False

    @property
    def history_columns(self):
        return (*STORED, "extra") if self.keeps_extra else STORED

    @property
    def time_column(self):
        options = self.options
        defaults = [*options.recency[:1], *["file"] * options.extracts]
        return options.valid_from or next((name for name in defaults if name in options.times), None)

    def own_time(self, row):
        time = row.get(self.time_column)
        return self.now if time is None else time

    def event(self, kind, time, row):
        self.rows_ever_kept.append({name: row.get(name) for name in (*STORED, "extra")})
        return Event(kind, time, self.rows_ever_kept[-1])

    def kept_elsewhere(self):
        return [*self.rows_ever_kept, *super().kept_elsewhere()]

    def erase(self, key):
        super().erase(key)
        self.lives.pop(key, None)
        self.rows_ever_kept = [row for row in self.rows_ever_kept if self.key(row) != key]

    def follow_columns(self, batch, extra_type):
        self.keeps_extra |= bool(extra_type)
        return super().follow_columns(batch, extra_type)

    def read_old_extras_as_numbers(self, extra_type):
        super().read_old_extras_as_numbers(extra_type)
        for row in self.rows_ever_kept:
            if isinstance(row["extra"], str):
                if not row["extra"].isdigit():
                    raise RefusedError("clashes with the dropped column")
                row["extra"] = int(row["extra"])

    # What is added

    def last_event(self, key):
        return self.lives[key][-1].events[-1] if self.lives[key] else None

    def can_extend(self, key, version):
        life = self.lives[key][-1] if self.lives[key] else None
        return bool(life and not life.closing and life.versions and version > max(life.versions))

    def start_life(self, key, version=(), returned_at=None):
        self.lives[key].append(Life(returned_at=returned_at, first_version=version))

    def put(self, life, version, event):
        """A correction keeps its version's time, unless it corrects that."""
        known, name = life.versions.get(version), self.time_column
        if known and event.kind == "version" and (name not in self.compared or known.row[name] == event.row[name]):
            event.time = known.time
        life.versions[version] = event

    def add_written(self, key, winner, is_return):
        row, last = self.rows[key], self.last_event(key)
        version = self.version(row)
        is_correction = self.options.recency and last and last.kind == "version" and self.version(last.row) == version
        if not is_correction and not self.can_extend(key, version):
            self.start_life(key, version, self.seen_at(winner) if is_return else None)
        self.put(self.lives[key][-1], version, self.event("version", self.own_time(winner), row))

    def life_that_knows(self, key, version):
        return next((life for life in reversed(self.lives[key]) if version in life.versions), None)

    def add_unwritten(self, key, row, ends, life=None):
        version, time = self.version(row), self.own_time(row)
        if not life:
            running = [life for life, end in zip(self.lives[key], ends, strict=False) if time <= end]
            life = self.life_that_knows(key, version) or (running or self.lives[key][-1:])[0]
        known = life.versions.get(version)
        donor = self.life_that_knows(key, version)
        unsent = [*row["unsent"], *["extra"] * ("extra" not in self.sent)]
        row = {**row, **{name: donor.versions[version].row[name] for name in unsent if donor}}
        kind = "marker" if self.is_marker(row) else "version"
        if not known or (
            known.kind == "version" and (kind == "marker" or pick(row, self.compared) != pick(known.row, self.compared))
        ):
            self.put(life, version, self.event(kind, time, row))

    def close(self, key, kind, row):
        if not self.options.recency:
            self.start_life(key)
        life = self.lives[key][-1]
        first_miss = self.grace.first_misses.get(key) if kind == "absence" else None
        life.closing = life.closing or Event(kind, self.seen_at(row) if first_miss is None else first_miss, {})

    def apply_winner(self, key, ranked, run):
        before, winner = deepcopy(self.rows.get(key)), ranked[0]
        ends = [life.end for life in self.lives[key]]
        action = super().apply_winner(key, ranked, run)
        removes = action != "stale" and (self.is_marker(winner) or self.is_expired(winner))
        if not removes and self.rows.get(key) != before:
            self.add_written(key, winner, action in ("inserted", "restored"))
        if self.options.recency:
            versions = [next(rows) for _, rows in groupby(ranked, self.version)]
            if removes:
                self.add_removing_winner(key, winner, ends)
            for row in versions if action == "stale" else versions[1:]:
                if self.lives[key]:
                    self.add_unwritten(key, self.as_tombstoned(key, row, action, winner), ends)
        elif action == "deleted" and self.is_marker(winner):
            self.start_life(key)
            self.lives[key][-1].versions[()] = self.event("marker", self.own_time(winner), winner)
        if removes and not self.is_marker(winner) and (self.options.recency or action == "deleted"):
            self.close(key, "expiry", winner)
        return action

    def add_removing_winner(self, key, winner, ends):
        lives = self.lives[key]
        is_new = not self.life_that_knows(key, self.version(winner))
        if not lives or (lives[-1].closing and is_new and self.own_time(winner) > max(ends)):
            self.start_life(key)
        self.add_unwritten(key, winner, ends, None if lives[-1].closing else lives[-1])

    def as_tombstoned(self, key, row, action, winner):
        """The version that a tombstone took just before its marker has the values that were written."""
        is_tombstoned = action == "deleted" and self.is_marker(winner) and key in self.rows
        if is_tombstoned and not self.is_marker(row) and self.version(row) == self.version(self.rows[key]):
            written = [name for name in self.sent if name not in self.updated or name in row["unsent"]]
            return {**row, **{name: self.rows[key][name] for name in written}, "unsent": set()}
        return row

    def remove_unsent(self, key, cause, run):
        self.close(key, cause, self.rows[key])
        super().remove_unsent(key, cause, run)

    def follow_table(self):
        for key in {*self.rows, *self.lives}:
            last, row = self.last_event(key), self.rows.get(key)
            is_open = last and last.kind == "version"
            if self.is_live(key) and not (is_open and pick(row, self.columns) == pick(last.row, self.columns)):
                if not self.can_extend(key, self.version(row)):
                    self.start_life(key, self.version(row), self.seen_at(row))
                time = self.seen_at(row) if row.get(self.time_column) is None else row[self.time_column]
                self.lives[key][-1].versions[self.version(row)] = self.event("version", time, row)
            elif is_open and not self.is_live(key):
                self.lives[key].append(Life(closing=Event("absence", self.seen_at(last.row), {})))

    # Several extracts

    def newest_extracts(self, batch):
        self.applied = dict(self.extracts)
        self.batch, self.read_rows = batch, super().newest_extracts(batch)
        return self.read_rows

    def repair(self):
        """The history follows what was done to the table before it meets the batch."""
        super().repair()
        at_hand, self.dates = self.dates, self.applied
        self.follow_table()
        self.dates = at_hand
        self.one_run_each = self.replay_extracts()
        if self.one_run_each:
            self.options = replace(self.options, brake=(1, 0))

    def replay_extracts(self):
        options = self.options
        rules_out = [options.recency, options.absence_where, options.markers, options.expiry, options.grace]
        rules_out += [options.rules, options.filled, options.unsent, options.excluded, self.columns != self.sent]
        if not options.extracts or options.on_absence == "ignore" or any(rules_out):
            return None
        is_newer = [row["file"] > self.applied.get(pick(row, options.scope), -inf) for row in self.batch]
        pending = [row for row, new in zip(self.batch, is_newer, strict=True) if new or row in self.read_rows]
        pending = [row for row in pending if self.key(row) not in self.erased]
        if len({row in self.read_rows for row in pending}) < 2:
            return None
        copy = deepcopy(self)
        copy.options, copy.extracts = replace(options, on_null_key="allow"), dict(self.applied)
        for date in sorted({row["file"] for row in pending}):
            copy.load([row for row in pending if row["file"] == date], self.now - RUN_TIME, self.extra_type)
        return copy

    def load(self, batch, run, extra_type=None):
        options = self.options
        counts = super().load(batch, run, extra_type)
        if self.one_run_each:
            self.lives, self.rows_ever_kept = self.one_run_each.lives, self.one_run_each.rows_ever_kept
            self.follow_table()
        self.options, self.one_run_each = options, None
        return counts

    # What is read

    def timeline(self, key):
        """Each event with the time at which it takes effect."""
        latest, ended = None, None
        for life in self.lives[key]:
            for event in life.events:
                time = event.time
                is_first = life.versions.get(life.first_version) is event
                if is_first and life.returned_at and ended is not None and time <= ended:
                    time = life.returned_at
                latest = time if latest is None else max(latest, time)
                yield event, latest
            ended = life.end if ended is None else max(ended, life.end)

    def intervals(self):
        options = self.options
        uncompared = [*options.recency, *options.ignored, *options.excluded, self.time_column]
        compared = [name for name in self.history_columns if name not in uncompared]
        intervals = []
        for key in self.lives:
            current = None
            for event, time in self.timeline(key):
                if current and event.kind == "version" and pick(event.row, compared) == pick(current, compared):
                    current.update(event.row)
                    continue
                if current:
                    current.update(to=time, ended_by="change" if event.kind == "version" else event.kind)
                current = (
                    {**event.row, "since": time, "to": None, "ended_by": None} if event.kind == "version" else None
                )
                intervals += [current] * bool(current)
        return [pick(interval, (*self.history_columns, "since", "to", "ended_by")) for interval in intervals]
