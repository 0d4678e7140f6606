"""Each rule of `make lint` for macros, shown failing."""

import shutil

import pytest

from tools import REPOSITORY
from tools.lint_macros import faults

FIELDS = ", ".join(f"'f{number}': 0" for number in range(31))
GRACE = "features/grace"
ROUTE_OR_ENGINE = "a feature may not know a route or an engine, as by"
BROKEN = [
    ("lib", "up()", "{{ dedup_merge._commit() }}", "lib may not call _commit, which is in core"),
    ("lib", "seam()", "{{ dedup_merge._seam('_thresholds') }}", "lib may not call default___thresholds"),
    ("core", "past()", "{{ dedup_merge._trino_set() }}", "core may not call _trino_set, which is in trino"),
    ("core/rules", "sends()", "{{ dedup_merge._count() }}", "rules only build SQL, but _count sends a statement"),
    ("core", "typo()", "{{ dedup_merge._qoute('a') }}", "there is no macro _qoute"),
    ("core", "unset(rows)", "{{ rosw }}", "nothing sets rosw"),
    ("core", "_idle()", "", "nothing calls _idle"),
    ("core", "trino___quoted_name()", "", "trino___quoted_name belongs in the folder of its adapter"),
    ("adapters/trino", "trino___novelty()", "", "trino___novelty has no default"),
    ("lib", "default___silent()", "", "default___silent needs a comment"),
    ("core", "reads(run)", "{{ run.past.last.nubmer }}", "last has no field nubmer"),
    ("core", "option(run)", "{{ run.settings.recensy }}", "settings has no field recensy"),
    ("core", "makes()", "{{ dedup_merge._new_batch(sise=1) }}", "batch has no field sise"),
    (GRACE, "copies(layout)", "{{ dict(layout, kee=[]) }}", "layout has no field kee"),
    ("core", "changes_run(run)", "{% do run.update(is_fresh=true) %}", "run may not be changed here"),
    ("core", "_new_large()", "{{ {" + FIELDS + "} }}", "large has 31 fields; the limit is 30"),
    ("core", "long()", "x" * 121, "the line has 121 characters; the limit is 120"),
    ("core", "calls()", "{{ dedup_merge._waiting_keys() }}", "core may not call _waiting_keys, which is in grace"),
    ("core", "asks(run)", "{{ run.settings.follow }}", "settings.follow belongs to followers"),
    ("core", "peeks(layout)", "{{ layout.valid_from }}", "layout.valid_from belongs to history"),
    ("core", "looks(run)", "{{ 'held' in run.session.state }}", "held belongs to the feature quarantine"),
    ("core", "gets(run)", "{{ run.settings.get('follow') }}", "follow belongs to the feature followers"),
    ("adapters/trino", "advises()", "{{ 'Set dedup_row_checks.' }}", "dedup_row_checks belongs to the feature checks"),
    (GRACE, "borrows()", "{{ dedup_merge._held_rows() }}", "grace may not call _held_rows, which is in quarantine"),
    (GRACE, "routes(candidates)", "{{ candidates.route }}", f"{ROUTE_OR_ENGINE} route"),
    (GRACE, "sifts(way)", "{{ way == 'sift' }}", f"{ROUTE_OR_ENGINE} sift"),
    (GRACE, "engine(run)", "{{ run.dialect.name }}", f"{ROUTE_OR_ENGINE} name"),
    (GRACE, "names(kind)", "{{ kind == 'postgres' }}", f"{ROUTE_OR_ENGINE} postgres"),
    (GRACE, "commits(run)", "{{ run.is_chunked }}", f"{ROUTE_OR_ENGINE} is_chunked"),
    ("lib", "chains(a)", "{{ a == 1 == a }}", "under dbt v2, comparisons do not chain"),
    ("lib", "formats(a)", "{{ '{0}'.format(a) }}", "format() fills placeholders inside its values"),
    ("lib", "matches(a)", "{{ modules.re.fullmatch('a|ab', a) }}", "fullmatch() tries only the first match"),
    ("lib", "finds(a)", "{{ modules.re.findall('(a)(b)?', a) }}", "findall() gives another value for a group"),
    ("lib", "splits(a)", "{{ modules.re.split('(a)|b', a) }}", "split() gives another value for a group"),
    ("lib", "ages(a)", "{{ modules.datetime.timedelta(days=a) }}", "timedelta() drops a fraction"),
    ("lib", "times(a)", "{{ a.strftime('%S.%f') }}", "%f has nine digits"),
    ("lib", "lasts(a)", "{{ a.total_seconds() }}", "total_seconds() drops the fraction"),
    ("lib", "marks()", r"{{ '\0(' }}", "are no escapes"),
    ("lib", "grows(a)", "{% for b in a %}{% do a.append(b) %}{% endfor %}", "does not follow a list that changes"),
    ("lib", "sees(a, c)", "{% for b in a if b not in c %}{% do c.append(b) %}{% endfor %}", "is judged up front"),
    ("lib", "sorts(a)", "{{ a | sort(attribute='b,c') }}", "sort passes over a second attribute"),
    ("lib", "reverses(a)", "{{ a | sort(reverse=true) }}", "in reverse turns ties round"),
    ("lib", "orders(a)", "{{ a | sort(attribute='name') }}", "sort folds only the letters of ASCII"),
    ("lib", "joins(a)", "{{ a | join(', ', 'name') }}", "join takes no attribute"),
    ("lib", "hashes(a)", "{{ local_md5(tojson(a)) }}", "tojson() spells letters outside ASCII differently"),
    ("lib", "named(a)", "{{ '%(b)s' % a }}", "% takes no name"),
    ("lib", "samples()", "{{ invocation_args_dict.get('sample') }}", "the arguments do not show --sample"),
    ("lib", "reaches()", "{{ builtins.ref.manifest }}", "there is no ref.manifest"),
]


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    root = tmp_path_factory.mktemp("package")
    for folder in ("macros", "models"):
        shutil.copytree(REPOSITORY / folder, root / folder)
    for number, (folder, signature, body, _) in enumerate(BROKEN):
        (root / f"macros/{folder}/broken_{number}.sql").write_text(
            f"{{% macro {signature} %}}\n{body}\n{{% endmacro %}}"
        )
    return faults(root)


def test_each_fault_is_named_with_its_file(found):
    for number, (*_, problem) in enumerate(BROKEN):
        assert any(f"/broken_{number}.sql:" in fault and problem in fault for fault in found), problem


def test_the_package_itself_passes(found):
    assert [fault for fault in found if "/broken_" not in fault] == []
