{% macro explain(model=none, key=none) %}
    {% do dedup_merge._reject_leading_zeros('dedup_merge.explain') %}
    {% set run, layout = dedup_merge._open_model('explain', model, writes=false) %}
    {% set values = dedup_merge._read_key(run, layout.key, key) %}
    {% set is_key = dedup_merge._is_key_sql(run, layout.key, values) %}
    {% set row, lines, memory = dedup_merge._explain_row(run, layout, is_key), [], [] %}
    {% for suffix, state_table in run.state_tables.items() if state_table.explain %}
        {% set exists = suffix in run.session.state %}
        {% set told = state_table.explain(run, layout, is_key, values) if exists else [] %}
        {% do memory.extend(told) %}
        {% do lines.extend(told or state_table.unexplained[:1] if exists else state_table.unexplained[1:]) %}
    {% endfor %}
    {% set own = dedup_merge._explain_delete(run, layout, is_key) + dedup_merge._explain_repairs(run, layout, is_key) %}
    {% set no_row = 'No row is stored for this key.' if memory or own
        else 'No row is stored for this key, and nothing is remembered of it.' %}
    {% do dedup_merge._say(run.name, dedup_merge._show_key(layout.key, values), (row or [no_row]) + lines + own) %}
{% endmacro %}


{% macro _explain_row(run, layout, is_key) %}
    {% set source = dedup_merge._table_rows(run, layout.columns) ~ ' as stored where ' ~ is_key %}
    {% set rows = dedup_merge._sample(run, dedup_merge._shown_sql(layout.columns, 'stored'), source, [], 5) %}
    {% if not rows %}
        {{ return([]) }}
    {% endif %}
    {% set table = [] %}
    {% for column in layout.columns %}
        {% set cells = [' ', column.name] %}
        {% for value in rows | map(attribute=loop.index0) %}
            {% do cells.append(dedup_merge._show_value(value)) %}
        {% endfor %}
        {% do table.append(cells) %}
    {% endfor %}
    {% set is_tombstone = layout.deleted_at and rows[0][layout.columns.index(layout.deleted_at)] is not none %}
    {{ return(['Stored row (' ~ ('tombstone' if is_tombstone else 'live') ~ '):'] + dedup_merge._aligned(table)) }}
{% endmacro %}


{% macro _explain_delete(run, layout, is_key) %}
    {% if 'deletes' in run.session.state %}
        {% set shown = ['run_number'] + dedup_merge._shown_sql(layout.recency, 'deletes') %}
        {% set source = dedup_merge._all_remembered_deletes(run, layout) ~ ' as deletes where ' ~ is_key %}
        {% for row in dedup_merge._sample(run, shown, source, ['run_number desc'], 1) %}
            {% set version = dedup_merge._show_key(layout.recency, row[1:]) %}
            {{ return(['Remembered delete, from run %s: a row not newer than %s is stale.' % (row[0], version)]) }}
        {% endfor %}
    {% endif %}
    {{ return([]) }}
{% endmacro %}


{#- Rows that were kept under another key cannot be found by this one. -#}
{% macro _explain_repairs(run, layout, is_key) %}
    {% set columns = dedup_merge._state_columns(run, 'repaired') if 'repaired' in run.session.state else [] %}
    {% set existing = dedup_merge._each(columns, '{name} {family}') %}
    {% if dedup_merge._each(layout.key, '{name} {family}') | reject('in', existing) | list %}
        {{ return([]) }}
    {% endif %}
    {% set rows = dedup_merge._in_slots('repaired', layout.key, dedup_merge._state(run, 'repaired')) %}
    {% set count = dedup_merge._count(run, 'repaired rows', rows, is_key) %}
    {% set removed = 'A repair removed ' ~ dedup_merge._counted(count, 'other row') %}
    {{ return([removed ~ ' of this key, kept in dedup_merge.repaired().'] if count else []) }}
{% endmacro %}
