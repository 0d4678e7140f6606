"""Each rule of `make lint` for macros, shown failing."""

import shutil

import pytest

from tools import REPOSITORY
from tools.lint_macros import faults

FIELDS = ", ".join(f"'f{number}': 0" for number in range(26))
BROKEN = [
    ("base", "up()", "{{ dedup_merge._quote('a') }}", "base may not call _quote, which is in engine"),
    ("base", "seam()", "{{ dedup_merge._seam('_sift') }}", "base may not call default___sift, which is in table"),
    ("steps", "past()", "{{ dedup_merge._trino_writes() }}", "_trino_writes belongs to trino; reach it through a seam"),
    ("rules", "sends()", "{{ dedup_merge._count() }}", "rules only build SQL, but _count sends a statement"),
    ("steps", "typo()", "{{ dedup_merge._qoute('a') }}", "there is no macro _qoute"),
    ("steps", "_idle()", "", "nothing calls _idle"),
    ("steps", "trino___quoted_name()", "", "trino___quoted_name is not in its dialect's folder"),
    ("dialects/trino", "trino___novelty()", "", "trino___novelty has no default"),
    ("engine", "default___silent()", "", "default___silent needs a comment"),
    ("steps", "reads()", "{{ run.past.last.nubmer }}", "last has no field nubmer"),
    ("steps", "option()", "{{ run.settings.recensy }}", "settings has no field recensy"),
    ("steps", "makes()", "{{ dedup_merge._new_batch(sise=1) }}", "batch has no field sise"),
    ("steps", "copies()", "{{ dict(layout, kee=[]) }}", "layout has no field kee"),
    ("steps", "changes_run()", "{% do run.update(is_fresh=true) %}", "run may not be changed here"),
    ("steps", "_new_stray()", "{{ {'a': 1} }}", "declare the record stray in records.sql"),
    ("steps", "_new_large()", "{{ {" + FIELDS + "} }}", "large has 26 fields; the limit is 25"),
    ("steps", "long()", "x" * 121, "the line has 121 characters; the limit is 120"),
]


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    root = tmp_path_factory.mktemp("package")
    for folder in ("macros", "tests", "models"):
        shutil.copytree(REPOSITORY / folder, root / folder)
    for number, (layer, signature, body, _) in enumerate(BROKEN):
        (root / f"macros/{layer}/broken_{number}.sql").write_text(
            f"{{% macro {signature} %}}\n{body}\n{{% endmacro %}}"
        )
    return faults(root)


def test_each_fault_is_named_with_its_file(found):
    for number, (*_, problem) in enumerate(BROKEN):
        assert any(f"/broken_{number}.sql:" in fault and problem in fault for fault in found), problem


def test_the_package_itself_passes(found):
    assert [fault for fault in found if "/broken_" not in fault] == []
