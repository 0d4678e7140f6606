{% macro history(relation) %}
    {% if dedup_merge._is_fixture('history', relation) %}
        {{ return(dedup_merge._open_intervals_of_fixture(relation)) }}
    {% endif %}
    {% set run, layout, history = dedup_merge._history_of('history', relation) %}
    {% if not history %}
        {{ return(dedup_merge._history_stand_in(relation)) }}
    {% endif %}
    {% set select %}
        select
            {{ dedup_merge._lines(dedup_merge._each(history.columns, '{slot} as {quoted}')) }},
            valid_from as _valid_from,
            valid_to as _valid_to,
            ended_by as _ended_by
        from {{ dedup_merge._stored_intervals(layout, history) }}
    {% endset %}
    {{ return(dedup_merge._seam('_relation_sql')(dedup_merge._readable(select, indent=4), 'history')) }}
{% endmacro %}


{% macro as_of(relation, time=none) %}
    {% set is_fixture = dedup_merge._is_fixture('as_of', relation) %}
    {% set run, layout, history = (none, none, none) if is_fixture else dedup_merge._history_of('as_of', relation) %}
    {% if execute and (not time or time is number or not time | string | trim) %}
        {% set expected = "SQL for a time, such as \"timestamp '2026-03-03 12:00:00'\"" %}
        {% do dedup_merge._bad_value('dedup_merge.as_of', 'the time', time, expected) %}
    {% elif is_fixture %}
        {% set select = 'select %s from %s as given' % (dedup_merge._fixture_items(relation), relation) %}
        {{ return(dedup_merge._seam('_relation_sql')(select, 'as_of')) }}
    {% elif not history %}
        {{ return(dedup_merge._history_stand_in(relation)) }}
    {% endif %}
    {% set moment = dedup_merge._cast(dedup_merge._time_sql(run, time), history.time_type) %}
    {% set select %}
        select
            {{ dedup_merge._lines(dedup_merge._each(history.columns, '{slot} as {quoted}')) }}
        from {{ dedup_merge._versions_at(layout, history, moment) }}
    {% endset %}
    {{ return(dedup_merge._seam('_relation_sql')(dedup_merge._readable(select, indent=4), 'as_of')) }}
{% endmacro %}


{#- Each row that a unit test gives has held from before any time that it may ask for. -#}
{% macro _open_intervals_of_fixture(relation) %}
    {% set dialect = dedup_merge._tested_dialect('dedup_merge.history') %}
    {% set select %}
        select
            {{ dedup_merge._fixture_items(relation) }},
            {{ dedup_merge._typed_literal('1900-01-01 00:00:00', dialect.timestamp) }} as _valid_from,
            {{ dedup_merge._cast('null', dialect.timestamp) }} as _valid_to,
            {{ dedup_merge._cast('null', dialect.varchar) }} as _ended_by
        from {{ relation }} as given
    {% endset %}
    {{ return(dedup_merge._seam('_relation_sql')(dedup_merge._readable(select, indent=4), 'history')) }}
{% endmacro %}


{#- dbt gives a fixture the table's columns. A history lacks those that the package adds, and has the dropped ones.
    Where the two agree, a fixture in SQL may leave columns out. -#}
{% macro _fixture_items(relation) %}
    {% set run = dedup_merge._built_behind(relation) %}
    {% if not run or 'history' not in run.session.state %}
        {{ return('given.*') }}
    {% endif %}
    {% set kept, given = dedup_merge._kept_columns(run), dedup_merge._describe(run, run.target) %}
    {% set items = dedup_merge._each(kept | selectattr('name', 'in', dedup_merge._names(given)), 'given.{quoted}')
        if dedup_merge._without(given, kept) else ['given.*'] %}
    {% set dropped = dedup_merge._each(dedup_merge._without(kept, given), 'cast(null as {type}) as {quoted}') %}
    {{ return((items + dropped) | join(', ')) }}
{% endmacro %}


{#- A time in ISO form means itself, with or without quotes: as SQL, 2026-03-03 would be a subtraction. -#}
{% macro _time_sql(run, typed) %}
    {% set pattern = '(\\d{4}-\\d\\d-\\d\\d)(?:[T ]([\\d:.]+) ?(Z|UTC|[-+]\\d\\d(?::?\\d\\d)?)?)?' %}
    {% set iso = dedup_merge._fullmatch(pattern, dedup_merge._unquoted(typed) | trim) %}
    {% if not iso %}
        {{ return(dedup_merge._user_sql('as_of', typed | string)) }}
    {% endif %}
    {% set date, time, zone = iso.groups('') %}
    {% set seconds = ':00' if time.count(':') == 1 else '' %}
    {% set text = (date ~ ' ' ~ time ~ seconds ~ ('+00:00' if zone in ['Z', 'UTC'] else zone)) | trim %}
    {{ return(dedup_merge._typed_literal(text, run.dialect.timestamptz) if zone else dedup_merge._literal(text)) }}
{% endmacro %}


{#- Returns a run, a layout and the history of the model that `relation` names. They are none while dbt parses,
    or compiles before the model is built. -#}
{% macro _history_of(macro, relation) %}
    {% if not execute %}
        {{ return((none, none, none)) }}
    {% endif %}
    {% set problem = 'dedup_merge.' ~ macro ~ ' reads a history, and this model keeps none.' %}
    {% do dedup_merge._assert_has_option(relation, 'history', problem, 'dedup_history: true') %}
    {% set run = dedup_merge._read_whole_state(dedup_merge._reader_of(relation)) %}
    {% if not dedup_merge._has_history(run) %}
        {{ return((none, none, none)) }}
    {% endif %}
    {#- A layout from the history's own table, so that it can be read even if the model's is gone. -#}
    {% set shape, columns = run.past.shape, dedup_merge._kept_columns(run) %}
    {% set roles = dedup_merge._logged_roles(run, shape, columns) %}
    {% set layout = dedup_merge._new_layout(columns=columns, shape=shape, **roles) %}
    {{ return((run, layout, dedup_merge._open_history(run, layout))) }}
{% endmacro %}


{#- Those of the history's table that are or were the model's. -#}
{% macro _kept_columns(run) %}
    {% set existing = dedup_merge._state_columns(run, 'history') %}
    {{ return(existing | rejectattr('folded', 'in', dedup_merge._history_names()) | list) }}
{% endmacro %}


{#- A reader that is run too early then fails on the name of the table that is missing. -#}
{% macro _history_stand_in(relation) %}
    {{ return(dedup_merge._state(dedup_merge._reader_of(relation), 'history') if execute else relation) }}
{% endmacro %}


{% macro _has_history(run) %}
    {{ return('history' in run.session.state and run.past and run.past.shape.timeline) }}
{% endmacro %}
