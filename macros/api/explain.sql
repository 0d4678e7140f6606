{% macro explain(model=none, key=none) %}
    {% set run = dedup_merge._open_model('explain', model, writes=false) %}
    {% set values = dedup_merge._read_key(run, key) %}
    {% set is_key = dedup_merge._is_key_sql(run, values) %}
    {% set stored = dedup_merge._sample(dedup_merge._shown_sql(run.columns, 'stored'), run.table_rows ~ ' as stored where ' ~ is_key, none, 5) %}
    {% set history = dedup_merge._explain_changes(run, is_key) %}
    {% set memory = dedup_merge._explain_remembered_delete(run, is_key) + dedup_merge._explain_repairs(run, is_key) %}

    {% set lines = [] %}
    {% if stored %}
        {% set is_tombstone = run.deleted_at and stored[0][run.columns.index(run.deleted_at)] is not none %}
        {% set table = [] %}
        {% for column in run.columns %}
            {% set cells = [' ', column.name] %}
            {% for value in stored | map(attribute=loop.index0) %}
                {% do cells.append(dedup_merge._show_value(value)) %}
            {% endfor %}
            {% do table.append(cells) %}
        {% endfor %}
        {% do lines.extend(['Stored row (' ~ ('tombstone' if is_tombstone else 'live') ~ '):'] + dedup_merge._aligned(table)) %}
    {% else %}
        {% do lines.append('No row is stored for this key.' if history or memory else 'No row is stored for this key, and nothing is remembered of it.') %}
    {% endif %}
    {% if 'changes' not in run.state %}
        {% set history = ['No changes are kept: set dedup_change_log_runs to see what each run did to a row.'] %}
    {% endif %}
    {% do dedup_merge._say(run.name, dedup_merge._show_key(run.key, values), lines + (history or ['No kept run changed it.']) + memory) %}
{% endmacro %}


{#- The key's values as text, in the order of its columns. A key of one column may be given bare. -#}
{% macro _read_key(run, key) %}
    {% set example = '{' ~ dedup_merge._list(run.key, '{name}: ...') ~ '}' %}
    {% if key is not mapping and (key is none or run.key | length > 1 or key is sequence and key is not string) %}
        {% do dedup_merge._bad_value(run.name, 'key', key, 'a mapping such as ' ~ example) %}
    {% endif %}
    {% set given = {} %}
    {% for name, value in (key if key is mapping else {run.key[0].name: key}).items() %}
        {% set column = dedup_merge._resolve_columns(run.name, 'key', [name | string], run.key, 'unique_key')[0] %}
        {% do given.update({column.name: none if value is none else value | lower if value is boolean else value | string}) %}
    {% endfor %}
    {% set values = [] %}
    {% for column in run.key %}
        {% if column.name not in given %}
            {% do dedup_merge._fail(run.name, "key lacks '" ~ column.name ~ "'.", ['Give every part, null for NULL: ' ~ example]) %}
        {% endif %}
        {% do values.append(given[column.name]) %}
    {% endfor %}
    {{ return(values) }}
{% endmacro %}


{#- A value is cast to the widest type of its kind: rounded or cut to fit the column, it would find another key. -#}
{% macro _is_key_sql(run, values) %}
    {% set conditions = [] %}
    {% for column, value in zip(run.key, values) %}
        {% set type = {'text': 'varchar', 'decimal': run.dialect.widest_decimal}.get(column.family, column.type) %}
        {% if value is not none and column.family != 'text' %}
            {% do dedup_merge._assert_value_of(run, value, column, "the key's " ~ column.name, type) %}
        {% endif %}
        {% do conditions.append(column.slot ~ (' is null' if value is none else ' = ' ~ dedup_merge._typed_literal(value, type))) %}
    {% endfor %}
    {{ return(conditions | join(' and ')) }}
{% endmacro %}


{% macro _explain_changes(run, is_key) %}
    {% if 'changes' not in run.state %}
        {{ return([]) }}
    {% endif %}
    {% set columns = dedup_merge._without(run.columns, run.key) | rejectattr('name', 'equalto', run.shape.changed_at) | list %}
    {% set rows = dedup_merge._sample(
        ['_dedup_run_number', 'substr(cast(_dedup_run_at as varchar), 1, 19)', '_dedup_action', '_dedup_cause', '_dedup_image']
            + dedup_merge._shown_sql(columns, 'images'),
        dedup_merge._kept_images(run, 'true') ~ ' as images where ' ~ is_key, '_dedup_run_number desc', 40
    ) %}
    {% set lines = [] %}
    {% for number, images in rows | groupby(0) %}
        {% set before, after = images | selectattr(4, 'equalto', 'before') | first, images | selectattr(4, 'equalto', 'after') | first %}
        {% set nothing = [none] * (columns | length) %}
        {% set old, new = before[5:] if before else nothing, after[5:] if after else nothing %}
        {% do lines.append('Run ' ~ number ~ ' at ' ~ images[0][1] ~ ': ' ~ dedup_merge._explain_action(run, images[0][2], images[0][3], columns, old, new)) %}
        {% do lines.extend(dedup_merge._show_differences(columns, old, new)) %}
    {% endfor %}
    {{ return(lines) }}
{% endmacro %}


{% macro _explain_action(run, action, cause, columns, old, new) %}
    {% if action in ['deleted', 'tombstoned'] %}
        {{ return(action ~ {'marker': ' by a delete marker', 'absence': ', since it was absent from the batch', 'expiry': ', since it expired'}[cause]) }}
    {% elif action != 'updated' %}
        {{ return({'advanced': 'only its version moved on'}.get(action, action)) }}
    {% elif not run.recency %}
        {{ return('updated; without dedup_recency the later batch wins') }}
    {% endif %}
    {% for column, before, after in zip(columns, old, new) if column in run.recency and before != after %}
        {{ return('updated by a newer version') }}
    {% endfor %}
    {{ return('updated by a correction: the batch had the same version with other values') }}
{% endmacro %}


{% macro _explain_remembered_delete(run, is_key) %}
    {% set rows = dedup_merge._sample(
        ['run_number'] + dedup_merge._shown_sql(run.recency, 'deletes'),
        dedup_merge._all_remembered_deletes(run) ~ ' as deletes where ' ~ is_key, 'run_number desc', 1
    ) if 'deletes' in run.state else [] %}
    {{ return(['Remembered delete, from run ' ~ rows[0][0] ~ ': a row not newer than ' ~ dedup_merge._show_key(run.recency, rows[0][1:]) ~ ' is stale.']
        if rows else []) }}
{% endmacro %}


{#- Rows that were kept under another key cannot be found by this one. -#}
{% macro _explain_repairs(run, is_key) %}
    {% set held = dedup_merge._each(dedup_merge._state_columns(run, 'repaired'), '{name} {family}') if 'repaired' in run.state else [] %}
    {% if dedup_merge._each(run.key, '{name} {family}') | reject('in', held) | list %}
        {{ return([]) }}
    {% endif %}
    {% set rows = dedup_merge._in_slots(run.key, dedup_merge._state_relation(run.target, 'repaired')) %}
    {% set count = dedup_merge._count('(select 1 as removed from ' ~ rows ~ ' as repaired where ' ~ is_key ~ ')') %}
    {{ return(['A repair removed ' ~ dedup_merge._counted(count, 'other row') ~ ' of this key, kept in dedup_merge.repaired().'] if count else []) }}
{% endmacro %}
