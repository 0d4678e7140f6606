{#- Returns a run over a built model, and a layout with the parts that its columns played when it was last written. -#}
{% macro _open_model(operation, typed, writes) %}
    {% do dedup_merge._reject_dbt_v2('dedup_merge.' ~ operation) %}
    {% set node = dedup_merge._find_model('dedup_merge.' ~ operation, typed) %}
    {% set quoting = adapter.config.quoting %}
    {% set relation = api.Relation.create(node.database, node.schema, node.alias, quote_policy=quoting) %}
    {% set settings = dedup_merge._new_settings(name=node.name, config=node.config) %}
    {% set run = dedup_merge._run_over(relation, settings, operation) %}
    {% if writes and dedup_merge._wants_plan(node.name) %}
        {% set problem = operation ~ ' has no dry run. Nothing was written.' %}
        {% do dedup_merge._fail(node.name, problem, ['Run it without dedup_plan.']) %}
    {% endif %}
    {% set run = dedup_merge._find_state(run) %}
    {% if run.found.kind == 'table' and writes %}
        {% do dedup_merge._seam('_check_profile')(run) %}
        {% set run = dedup_merge._open_state(dedup_merge._lock(run)) %}
        {% do dedup_merge._seam('_begin_planning')(run) %}
    {% else %}
        {% set run = dict(run, past=dedup_merge._read_log(run)) %}
    {% endif %}
    {% if run.found.kind != 'table' or not run.past.shape.key %}
        {% do dedup_merge._give_up(run, 'dedup_merge has not built ' ~ run.target ~ ' yet.',
            ['Run the model first, or check --target.']) %}
    {% endif %}
    {{ return((run, dedup_merge._logged_layout(run, run.past.shape))) }}
{% endmacro %}


{% macro _logged_layout(run, shape) %}
    {% set columns = dedup_merge._describe(run, run.target) %}
    {% set names = [shape.deleted_at] | select %}
    {% set tombstone = dedup_merge._resolve_columns(run.name, 'the run log', names, columns, 'the table') %}
    {{ return(dedup_merge._new_layout(
        columns=columns,
        deleted_at=tombstone[0] if tombstone else none,
        shape=shape,
        **dedup_merge._logged_roles(run, shape, columns)
    )) }}
{% endmacro %}


{% macro _require_history(run) %}
    {% if not dedup_merge._has_history(run) %}
        {% do dedup_merge._give_up(run, 'the model has no history. Nothing was written.',
            ['Set dedup_history: true, and run the model.']) %}
    {% endif %}
{% endmacro %}


{#- The key's values as text, in the order of its columns. A key of one column may be given bare. -#}
{% macro _read_key(run, columns, key) %}
    {% set example = '{' ~ dedup_merge._list(columns, '{name}: ...') ~ '}' %}
    {% if key is not mapping and (key is none or columns | length > 1 or key is sequence and key is not string) %}
        {% do dedup_merge._bad_value(run.name, 'key', key, 'a mapping such as ' ~ example) %}
    {% endif %}
    {% set given = {} %}
    {% for name, value in (key if key is mapping else {columns[0].name: key}).items() %}
        {% set column = dedup_merge._resolve_columns(run.name, 'key', [name | string], columns, 'unique_key')[0] %}
        {% set text = value | lower if value is boolean else value | string %}
        {% do given.update({column.name: none if value is none else text}) %}
    {% endfor %}
    {% set values = [] %}
    {% for column in columns %}
        {% if column.name not in given %}
            {% set hint = 'Give every part, null for NULL: ' ~ example %}
            {% do dedup_merge._fail(run.name, "key lacks '" ~ column.name ~ "'.", [hint]) %}
        {% endif %}
        {% do values.append(given[column.name]) %}
    {% endfor %}
    {{ return(values) }}
{% endmacro %}


{#- A value is cast to the widest type of its kind: rounded or cut to fit the column, it would find another key. -#}
{% macro _is_key_sql(run, columns, values) %}
    {% set widest = {'text': run.dialect.varchar, 'decimal': run.dialect.widest_decimal} %}
    {% set conditions = [] %}
    {% for column, value in zip(columns, values) %}
        {% set type = widest.get(column.family, column.type) %}
        {% if value is not none and column.family != 'text' %}
            {% do dedup_merge._assert_value_of(run, value, column, "the key's " ~ column.name, type) %}
        {% endif %}
        {% set test = ' is null' if value is none else ' = ' ~ dedup_merge._typed_literal(value, type) %}
        {% do conditions.append(column.slot ~ test) %}
    {% endfor %}
    {{ return(dedup_merge._all(conditions)) }}
{% endmacro %}
