"""The means to read the plans of a run's statements."""

import re
from contextlib import closing

# The statements that EXPLAIN takes, after any settings of their own.
PLANNED = re.compile(r"(?s)((?:set local [^;]*;\s*)*)((?:create (?:temporary )?table|insert|with|merge|select)\b.*)")


def nodes(plan, children):
    yield plan
    for child in plan.get(children, []):
        yield from nodes(child, children)


def postgres_plans(project, *arguments, analyze=False, less=None, **variables):
    """Plays the statements of a run that was rolled back, explaining each. With `analyze`, as they were executed.

    The statements with the purpose `less` are left out.
    """
    statements = project.fails("run", *arguments, variables=variables, saying="no_such_table").labelled()
    with closing(project.engine.connect()) as connection:  # An open transaction would block the clean-up.
        cursor = connection.cursor()
        for statement in (statement for statement in statements if statement.purpose != less):
            if match := PLANNED.match(statement.sql):
                cursor.execute(f"{match[1]} explain (format json, analyze {analyze}) {match[2]}")
                yield from nodes(cursor.fetchone()[0][0]["Plan"], "Plans")
            if not (match and analyze):
                cursor.execute(statement)


def trino_watcher(project, look):
    """Calls `look` with a cursor in the run's session and each statement, just before it runs."""
    cursor = project.engine.connect().cursor()

    def watch(statement):
        if statement.purpose == "session setting":
            cursor.execute(statement).fetchall()
        elif statement.model and PLANNED.match(statement.sql):
            look(cursor, statement)

    return watch
