"""Spares dbt the work that it would repeat in each of the thousands of invocations in one process."""

import gc
from functools import cache

import parsedatetime
from dbt_common.behavior_flags import BehaviorFlagRendered
from dbt_common.dataclass_schema import dbtClassMixin
from dbt_common.tests import enable_test_caching


def speed_up_dbt():
    # At the defaults, dbt spends a good part of each invocation collecting garbage.
    gc.freeze()
    gc.set_threshold(2_000_000)
    parsedatetime.Constants = cache(parsedatetime.Constants)  # dbt builds these locale tables anew for each result.
    # A quarter of an invocation goes to reading the call stack for this label, which only deprecation notes show.
    BehaviorFlagRendered._default_source = staticmethod(lambda: "dbt")
    enable_test_caching()  # dbt then looks for plugins and parses each macro once in a process.
    validate_once()


def validate_once():
    """dbt checks the same project files against the same JSON schemas in each invocation."""
    validate, valid = dbtClassMixin.validate.__func__, set()

    def validate_if_new(cls, data):
        case = (cls, repr(data))
        if case not in valid:
            validate(cls, data)
            valid.add(case)

    dbtClassMixin.validate = classmethod(validate_if_new)
