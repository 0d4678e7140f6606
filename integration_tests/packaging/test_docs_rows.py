"""The tables of rows in the manual and the README are played on real dbt.

An example is a paragraph `Config:`, a table of rows under the labels Before, Batch (or Source) and After, and a
paragraph `Result:` with an outcome for each batch. docs/rules.md shows the form. The table's last column is for notes.
A table of the model's history may follow. A refused batch needs no After: the table must then be as it was before.
"""

import re
from dataclasses import dataclass
from datetime import date, datetime

import yaml

from harness import assert_says, in_order, rows_sql, transactional
from tools import REPOSITORY

INTERVALS = r"(?:\n(\|.*_valid_from.*\n(?:\|.*\n)+))?"
EXAMPLE = re.compile(r"(?m)^Config: ((?:.+\n)+)\n((?:\|.*\n)+)\nResult: ((?:.+\n)+)" + INTERVALS)
TYPES = {int: "integer", float: "double precision", date: "date", str: "varchar"}


def spans(text):
    return re.findall(r"`([^`]+)`", " ".join(text.split()))


@dataclass
class Rows:
    label: str
    rows: list

    def columns(self):
        """Each with the type of its values."""
        kinds = {name: type(value) for row in self.rows for name, value in row.items() if value is not None}
        return [(name, TYPES[kinds.get(name, str)]) for name in self.rows[0]]

    def values(self):
        return [tuple(row.values()) for row in self.rows]


def parse_table(table):
    (_, *names), _, *lines = ([cell.strip() for cell in line.split("|")[1:-2]] for line in table.splitlines())
    groups = []
    for label, *cells in lines:
        if label:
            groups.append(Rows(label.strip("*"), []))
        groups[-1].rows.append({name: yaml.safe_load(cell) for name, cell in zip(names, cells, strict=True) if cell})
    return groups


class Example:
    """Step 0 makes the table of Before: by a first load or, on the page about migrating, without the package."""

    def __init__(self, project, name, config, table, result, intervals):
        groups = parse_table(table)
        if result.startswith("refused with") and len(groups) == 2:
            groups.append(Rows("After", groups[0].rows))
        assert re.fullmatch(r"Before( (Batch|Source) After)+", " ".join(group.label for group in groups)), table
        self.tables, self.outcomes = groups[::2], [None, *" ".join(result.split()).split(", then ")]
        assert len(self.outcomes) == len(self.tables), result

        filters = [span for span in spans(config) if span.startswith("where ")]
        options = yaml.safe_load("\n".join(span for span in spans(config) if span not in filters))
        self.model = project.model(
            name=name,
            key=options.pop("unique_key"),
            select=" ".join(["select * from $batch", *filters]),
            config={"meta": options},
        )
        batch_only = dict.fromkeys(filter(None, [options.get("dedup_batch_only_columns")]))
        first = [{k: v for k, v in row.items() if k != "_deleted_at"} for row in groups[0].rows]
        first = [row | batch_only | row for row in first]
        groups[0].rows = [{k: v for k, v in row.items() if k not in batch_only} for row in groups[0].rows]
        self.intervals = [[cell.strip() for cell in line.split("|")[1:-1]] for line in intervals.splitlines()]
        self.batches = [Rows("Batch", first), *groups[1::2]]
        self.story = f"{name}\n{table}"
        self.steps = range(len(self.batches))
        if name.startswith("migration"):
            project.sql(f"create table {self.model.table} as {rows_sql(groups[0].columns(), groups[0].values())}")
            self.steps = self.steps[1:]

    def send(self, step):
        self.model.send(self.batches[step].values(), self.batches[step].columns())

    def check(self, step, invocation):
        result = invocation.nodes[self.model.name]
        story = f"{self.story}step {step}: {result.message}"
        outcome = self.outcomes[step] or ""
        assert result.status == ("error" if outcome.startswith("refused with") else "success"), story
        warnings = [warning for warning in invocation.warnings if f"{self.model.name}: " in warning]
        assert len(warnings) == outcome.count("with the warning"), (story, warnings)
        if outcome.startswith("refused with"):
            assert_says(result.message, spans(outcome))
        elif outcome:
            counts, *words = spans(outcome)
            assert " ".join(f"{name}={n}" for name, n in invocation.counts(self.model.name).items()) == counts, story
            assert_says(" ".join(warnings), words)

        shown = self.tables[step]
        stored = [tuple("run time" if isinstance(v, datetime) else v for v in row) for row in self.model.rows()]
        assert list(self.model.types()) == list(shown.rows[0]), story
        assert repr(in_order(stored)) == repr(in_order(shown.values())), story  # As text, where 5 is not 5.0.

    def check_intervals(self, relation):
        names, _, *shown = self.intervals
        rows = self.model.project.sql(f"select {', '.join(names)} from {relation} order by id, _valid_from, _valid_to")
        cells = [["NULL" if value is None else str(value).removesuffix(" 00:00:00") for value in row] for row in rows]
        assert cells == shown, self.story


@transactional
def test_the_rows_before_and_after(project):
    examples = []
    for page in sorted((REPOSITORY / "docs").rglob("*.md")):
        text = page.read_text()
        found = EXAMPLE.findall(text)
        assert len(found) == text.count("| **Before** |"), f"an example of {page.name} is not in the regular form"
        examples += [Example(project, f"{page.stem}_{number:02}", *parts) for number, parts in enumerate(found, 1)]
    assert len(examples) >= 28

    for step in range(max(example.steps.stop for example in examples)):
        playing = [example for example in examples if step in example.steps]
        for example in playing:
            example.send(step)
        invocation = project.dbt("run", "-s", *(example.model.name for example in playing))
        for example in playing:
            example.check(step, invocation)
    with_history = [example for example in examples if example.intervals]
    assert len(with_history) == 6
    relations = project.histories(example.model for example in with_history)
    for example, relation in zip(with_history, relations, strict=True):
        example.check_intervals(relation)


# What is messy, the key, the stored rows and the batch. A row is a status and the hour of its `updated_at`.
MESSY = [
    ("A duplicate", ("north", 1), [("new", 9)], [("paid", 10), ("shipped", 11)]),
    ("A late row", ("north", 2), [("shipped", 12)], [("packed", 10)]),
    ("A NULL in the key", (None, 3), [("new", 9)], [("paid", 10)]),
]


def cell(rows):
    return "<br>".join(f"{status} {hour:02}:00" for status, hour in sorted(rows, key=lambda row: row[1]))


@transactional
def test_the_comparison_in_the_readme(project):
    readme = (REPOSITORY / "README.md").read_text()
    ours = re.search(r"(?s)-- models/orders.sql\n(.*?)```", readme)[1]
    project.write("models/ours.sql", ours)
    project.write("models/stock.sql", re.sub(r",\s*meta={.*}\n", "", ours).replace("'dedup_merge'", "'incremental'"))
    project.write(
        "models/sources.yml",
        {"sources": [{"name": "erp", "schema": project.schema, "tables": [{"name": "orders_extract"}]}]},
    )
    columns = "shop varchar, order_id, status varchar, updated_at timestamp"
    for step in (0, 1):
        rows = [(*key, status, f"2026-03-01 {hour:02}:00:00") for _, key, *sent in MESSY for status, hour in sent[step]]
        project.sql(f"create or replace view $schema.orders_extract as {rows_sql(columns, rows)}")
        project.passes("run")

    tables = [project.sql(f"select shop, order_id, status, updated_at from $schema.{m}") for m in ("stock", "ours")]
    lines = ["| The batch has | Key | Stored | Batch | After `incremental` | After `dedup_merge` |", "|---" * 6 + "|"]
    for what, key, stored, batch in MESSY:
        after = [[(status, at.hour) for *its_key, status, at in table if tuple(its_key) == key] for table in tables]
        cells = [what, f"{key[0] or 'NULL'}, {key[1]}", *map(cell, [stored, batch, *after])]
        lines.append(f"| {' | '.join(cells)} |")
    assert re.split(r"\n?<!-- /?comparison -->\n?", readme)[1].splitlines() == lines, "\n".join(lines)
