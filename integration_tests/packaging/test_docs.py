"""The manual's examples are run, and its links and lists are checked against the package."""

import re
import shlex

import pytest

from harness import only, rows_sql
from tools import REPOSITORY

PAGES = {path.name: path for path in [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]}
COLUMNS = "shop varchar, order_id, status varchar, amount, updated_at timestamp(6)"


def blocks(page, *languages):
    found = re.findall(r"(?ms)^```(\w+)\n(.*?)^```", PAGES[page].read_text())
    return [text for language, text in found if language in languages]


def files(page):
    """A block of SQL or YAML starts with the name of its file."""
    return dict(re.fullmatch(r"(?s)(?:--|#) (\S+)\n(.*)", text).groups() for text in blocks(page, "sql", "yaml"))


def write_page(project, page):
    project.configure(flags={"require_generic_test_arguments_property": True})
    project.write(
        "models/sources.yml",
        {"sources": [{"name": "erp", "schema": project.schema, "tables": [{"name": "orders_extract"}]}]},
    )
    models = {path: text for path, text in files(page).items() if path.startswith("models/")}
    for path, text in models.items():
        project.write(path, text)
    return models


@only("duckdb", "postgres")
@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "migration.md",
        "options.md",
        *(pytest.param(page, marks=pytest.mark.linted) for page in ("operating.md", "validation.md")),
    ],
)
def test_the_examples_of_a_page_run(project, page):
    models = write_page(project, page)
    for status in ("shipped", "packed"):
        rows = [("north", 1, status, 10, "2026-03-01"), ("north", 2, "new", 10, "2026-03-01")]
        project.sql(f"create or replace view $schema.orders_extract as {rows_sql(COLUMNS, rows)}")
        built = project.passes("build", "--warn-error")
    assert built.counts(next(iter(models)).removeprefix("models/").removesuffix(".sql")) == {
        "updated": 1,
        "unchanged": 1,
    }

    for command in "".join(blocks(page, "sh")).splitlines():
        if command.startswith("dbt ") and command != "dbt deps":
            project.passes(*shlex.split(command)[1:], parse="--target" in command or "report" in command)


@only("duckdb", "postgres")
def test_the_migration_examples_remove_only_what_left_the_source(project):
    write_page(project, "migration.md")
    rows = [(shop, n, "new", 10, f"2026-0{n}-01") for shop in ("north", "south") for n in range(1, 6)]
    for batch in (rows, rows[1:]):
        project.sql(f"create or replace view $schema.orders_extract as {rows_sql(COLUMNS, batch)}")
        built = project.passes("run", "--warn-error")
    assert built.counts("current_orders") == {"deleted": 1, "unchanged": 2}
    assert built.counts("orders_by_shop") == {"deleted": 1, "unchanged": 9}


def test_the_recipes_are_the_files_that_are_tested():
    shown = files("recipes.md")
    assert len(shown) >= 7
    assert shown == {path: (REPOSITORY / path).read_text() for path in shown}


def test_every_option_is_in_the_manual():
    table = (REPOSITORY / "macros/settings/options.sql").read_text()
    options = {f"dedup_{name}" for name in re.findall(r"(?m)^ +'(\w+)': \[", table)}
    assert options == set(re.findall(r"(?m)^\| `(dedup_\w+)` \|", PAGES["options.md"].read_text()))


def test_every_public_macro_is_documented():
    sources = "".join(path.read_text() for path in (REPOSITORY / "macros").rglob("*.sql"))
    public = {name for name in re.findall(r"{% macro (\w+)", sources) if not re.match(r"_|[a-z]+___", name)}
    assert public == set(re.findall(r"(?m)^  - name: (\w+)", (REPOSITORY / "macros/api/macros.yml").read_text()))


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", PAGES[page].read_text()):
        path = PAGES[page].parent / target if target else PAGES[page]
        assert path.exists(), target
        headings = re.findall(r"(?m)^#+ (.*)", path.read_text()) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
