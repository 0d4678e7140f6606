{#- Reading a dbt snapshot, whatever its strategy and its names. -#}


{% macro _find_snapshot(subject, typed) %}
    {% set snapshots = graph.nodes.values() | selectattr('resource_type', 'equalto', 'snapshot') | list %}
    {% if not typed %}
        {% set example = "--args '{model: orders, snapshot: orders_snapshot}'" %}
        {% do dedup_merge._fail(subject, 'name the snapshot.', ['For example: ' ~ example]) %}
    {% endif %}
    {% for node in snapshots if dedup_merge._is_called(node, typed) %}
        {{ return(node) }}
    {% endfor %}
    {% set hints = dedup_merge._suggest(typed, dedup_merge._names(snapshots)) %}
    {% do dedup_merge._fail(subject, "there is no snapshot '" ~ typed ~ "'.", hints) %}
{% endmacro %}


{#- Returns its rows in the history's columns, with `valid_from`, `valid_to` and `is_deletion`; and lines that say
    which columns are only on one side. -#}
{% macro _read_snapshot(run, layout, history, node) %}
    {% set table = adapter.get_relation(node.database, node.schema, node.alias) %}
    {% if not table %}
        {% do dedup_merge._give_up(run, 'the snapshot ' ~ node.name ~ ' has no table.', ['Check --target.']) %}
    {% endif %}
    {% set described = dedup_merge._describe(run, table) %}
    {#- By dbt's default names; none for one that the table lacks. -#}
    {% set renamed = node.config.get('snapshot_meta_column_names') or {} %}
    {% set meta = {} %}
    {% for name in ['dbt_valid_from', 'dbt_valid_to', 'dbt_is_deleted', 'dbt_scd_id', 'dbt_updated_at'] %}
        {% do meta.update({name: dedup_merge._column_named(renamed.get(name) or name, described)}) %}
    {% endfor %}
    {% set offered = dedup_merge._without(described, meta.values() | select) %}
    {% set columns = [] %}
    {% for column in dedup_merge._without_domains(history.columns) %}
        {% do columns.append(dict(column, source=dedup_merge._column_named(column.name, offered))) %}
    {% endfor %}
    {% set lacking = dedup_merge._names(columns | rejectattr('source')) %}
    {% for name in layout.shape.key + ['dbt_valid_from', 'dbt_valid_to']
        if name in lacking or meta.get(name, true) is none %}
        {% do dedup_merge._give_up(run, 'the snapshot ' ~ node.name ~ ' has no column for ' ~ name ~ '.',
            ['Its columns are: ' ~ dedup_merge._list(described, '{name}'),
                'Rename the one that is meant, in its table.']) %}
    {% endfor %}
    {% set left_out = dedup_merge._without(offered, columns | map(attribute='source') | select) %}
    {% set notes = (['NULL in its intervals, since it lacks them: ' ~ lacking | join(', ')] if lacking else [])
        + (['Left out, since the model lacks them: ' ~ dedup_merge._list(left_out, '{name}')] if left_out else []) %}
    {% set select = dedup_merge._snapshot_rows_sql(run, layout, history, node, table, columns, meta) %}
    {{ return((dedup_merge._scratch(run, 'snapshot', select), notes)) }}
{% endmacro %}


{#- Rows from before dbt_valid_to_current was set may still be open with NULL. -#}
{% macro _snapshot_rows_sql(run, layout, history, node, table, columns, meta) %}
    {% set current, valid_to = node.config.get('dbt_valid_to_current'), 'staged.' ~ meta.dbt_valid_to.quoted %}
    {% set is_current = current and valid_to ~ ' = '
        ~ dedup_merge._cast(dedup_merge._user_sql('dbt_valid_to_current', current), meta.dbt_valid_to.type) %}
    {% set flag = meta.dbt_is_deleted %}
    {% set deleted = flag and dedup_merge._cast('staged.' ~ flag.quoted, run.dialect.varchar) %}
        select
            {% for column in columns %}
            {{ dedup_merge._imported_value_sql(run, table, column, column.name in layout.shape.key) }}
                {{- column.collate }} as {{ column.slot }},
            {% endfor %}
            cast(staged.{{ meta.dbt_valid_from.quoted }} as {{ history.time_type }}) as valid_from,
            {% if current %}
            case when not ({{ is_current }}) then cast({{ valid_to }} as {{ history.time_type }}) end as valid_to,
            {% else %}
            cast({{ valid_to }} as {{ history.time_type }}) as valid_to,
            {% endif %}
            {{ "coalesce(lower(" ~ deleted ~ ") = 'true', false)" if deleted else 'false' }} as is_deletion
        from {{ table }} as staged
{% endmacro %}


{#- As for a batch, a cast keeps every value or is refused. -#}
{% macro _imported_value_sql(run, table, column, is_key) %}
    {% set source = column.source %}
    {% set value = source and 'staged.' ~ source.quoted %}
    {% if source and dedup_merge._keeps_every_value(column.type, source.type) %}
        {{ return(dedup_merge._converted_sql(value, source.type, column.type)) }}
    {% elif not source or not dedup_merge._finds_values(run, table, source) %}
        {{ return(dedup_merge._cast('null', column.type)) }}
    {% endif %}
    {% set altered = dedup_merge._altered_values(run, table, value, source, column, is_key) %}
    {% set advice = ['Give the column in the model a type that holds them, run it, and import again.'] %}
    {% for finding in dedup_merge._cast_findings(run, column, altered, advice) %}
        {% set problem = 'in the snapshot, ' ~ finding.problem ~ ' Nothing was written.' %}
        {% do dedup_merge._give_up(run, problem, finding.details) %}
    {% endfor %}
    {{ return(dedup_merge._converted_sql(value, source.type, column.type)) }}
{% endmacro %}
