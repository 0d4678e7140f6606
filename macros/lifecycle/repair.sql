{#- A table that already holds several rows for a key. Until `apply`, the repair exists only in `run.table_rows`. -#}

{% macro _plan_repair(run) %}
    {% set precedence = dedup_merge._version_order(run.recency, run.settings.winner, 'candidate')
        + (['(candidate.' ~ run.deleted_at.slot ~ ' is null) desc'] if run.deleted_at else []) %}
    {% set compared = dedup_merge._without(run.compared, run.recency) %}
    {% set others = dedup_merge._uncompared(dedup_merge._without(run.columns, run.recency), run.key, compared) %}
    {% set copies = dedup_merge._rows_with_keys(run.key, run.table_rows, dedup_merge._repeated_keys(run.key, run.table_rows)) %}
    {% set ranked = dedup_merge._scratch(run, 'copies', dedup_merge._ranked_sql(
        run.key, precedence, compared, others, '(select copies.*, true as can_fill from ' ~ copies ~ ' as copies)', run.filled
    )) %}

    {% set counted = dedup_merge._query(
        'select count(*), count(case when place = 1 then 1 end), count(case when place = 1 and is_tied then 1 end) from ' ~ ranked
    )[0] | map('int') | list %}
    {% set repair = {'ranked': ranked, 'kept': counted[1], 'removed': counted[0] - counted[1]} %}
    {% if counted[2] %}
        {% do dedup_merge._judge_tie(run, counted[2], '(select * from ' ~ ranked ~ ' where place = 1)', 'the stored table') %}
    {% endif %}
    {% do run.warnings.append({
        'problem': 'the table holds several rows for ' ~ dedup_merge._counted(repair.kept, 'key') ~ '. The repair keeps the winner of each and removes '
            ~ dedup_merge._counted(repair.removed, 'duplicate row') ~ '.',
        'details': [dedup_merge._example_keys(run.key, ranked, 'place = 1')]
    }) %}

    {% set columns = run.columns + run.dialect.locator %}
    {% set repaired -%}
        (
            select {{ dedup_merge._list(columns) }}, found
            from {{ dedup_merge._rows_without_keys(run.key, run.table_rows, dedup_merge._keys_of(run.key, ranked)) }} as single
            union all
            select {{ dedup_merge._repaired_values(run) }}, found from {{ ranked }} where place = 1
        )
    {%- endset %}
    {% do run.update(repair=repair, table_rows=repaired) %}
{% endmacro %}


{% macro _repaired_values(run) -%}
    {%- for column in run.columns + run.dialect.locator -%}
        {{ 'filled_' ~ column.slot ~ ' as ' if column in run.filled }}{{ column.slot }}{{ ', ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}


{% macro _repair_changes(run, action, condition) -%}
    select {{ dedup_merge._repaired_values(run) }}, '{{ action }}' as action from {{ run.repair.ranked }} where {{ condition }}
{%- endmacro %}


{#- The winner stays where it is, so nothing cascades from it. -#}
{% macro _repair_in_place(run) %}
    {% set filled = run.filled | rejectattr('is_new') | list %}
    {% do dedup_merge._write(
        dict(run, key=run.key | rejectattr('is_new') | list, update_columns=filled),
        '(' ~ dedup_merge._repair_changes(run, 'deleted', 'place > 1') ~ ' union all ' ~ dedup_merge._repair_changes(run, 'updated', 'place = 1') ~ ')',
        {'deleted': run.repair.removed, 'updated': run.repair.kept if filled else 0}
    ) %}
    {% do run.update(rows_have_moved=filled | length > 0) %}
{% endmacro %}


{% macro _repair_by_key(run) %}
    {% do dedup_merge._write(
        dict(run, null_columns=run.key, insert_columns=dedup_merge._insertable(run.columns)),
        '(' ~ dedup_merge._repair_changes(run, 'deleted', 'place = 1') ~ ' union all ' ~ dedup_merge._repair_changes(run, 'inserted', 'place = 1') ~ ')',
        {'deleted': run.repair.removed + run.repair.kept, 'inserted': run.repair.kept}
    ) %}
    {% do dedup_merge._note_table_version(run) %}
{% endmacro %}
