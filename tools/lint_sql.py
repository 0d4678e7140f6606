"""Runs sqlfluff on SQL as the database gets it: it cannot see inside a macro.

The statements are those of the tests marked `linted`, which build the package's model and the examples too.
`make test-all` gathers them while it runs.
"""

import re
import subprocess
import sys
from pathlib import Path

from tools import REPOSITORY

LINTED_ENGINES = ("duckdb", "postgres")
# dbt's own statements are not ours to lint. Ours have a label or, in a model or a test, one of our names.
OURS = re.compile(r"/\* dedup_merge: |\bdedup_[a-z_]+ as |__dedup_")
# sqlfluff's grammar lacks DuckDB's DESCRIBE as a subquery, and PostgreSQL's isolation levels.
# It also takes the FROM of a NULL-safe comparison for the end of a select list.
STAND_INS = {
    "from (describe": "from (select * from",
    "begin isolation level read committed": "begin",
    " is distinct from ": " not like ",
    " is not distinct from ": " like ",
}


def distinct_statements(log: Path, engine: str) -> list[str]:
    """One statement of each form: those that differ only in names, numbers and texts are alike, but dots count."""
    forms = {}
    for file in sorted(log.glob(f"{engine}_*.sql")):
        statement = file.read_text().strip()
        for unknown, known in STAND_INS.items():
            statement = statement.replace(unknown, known)
        if OURS.search(statement):
            forms[re.sub(r"""(?s)/\*.*?\*/|'[^']*'|"[^"]*"|\w*\d\w*|[\s,]""", "", statement)] = statement
    return list(forms.values())


def lint_statements(log: Path, engine: str, may_be_empty: bool) -> int:
    statements = distinct_statements(log, engine)
    print(f"sqlfluff on {len(statements)} statements for {engine}", flush=True)
    if not statements:
        return int(not may_be_empty)
    (log / engine).mkdir()
    for number, statement in enumerate(statements):
        (log / engine / f"{number}.sql").write_text(statement + "\n")
    options = ["--dialect", engine, "--config", str(REPOSITORY / ".sqlfluff"), "--processes", "0"]
    command = [sys.executable, "-m", "sqlfluff", "lint", *options, "--disable-progress-bar", str(log / engine)]
    return subprocess.run(command, check=False).returncode
