{#- A table that already holds several rows for a key. Until `apply`, the repair exists only in `run.table_rows`. -#}

{% macro _plan_repair(run) %}
    {% set ranked = dedup_merge._scratch(run, 'copies', dedup_merge._ranked_copies_sql(run)) %}
    {% set counting %}
        select
            (select count(*) from {{ run.target }}) as stored_rows,
            count(case when place = 1 then 1 end) as kept,
            count(case when place > 1 then 1 end) as removed,
            count(case when place > value_place then 1 end) as copies,
            count(case when value_place > 1 then 1 end) as differing,
            count(case when place = 1 and is_tied then 1 end) as ties
        from {{ ranked }}
    {% endset %}
    {% set counted = dedup_merge._query(counting)[0] %}
    {% set repair = dict(zip(counted.keys(), counted | map('int')), ranked=ranked) %}
    {% set examples = dedup_merge._example_keys(run.key, ranked, 'place = 1') %}

    {% do dedup_merge._check_repair_brake(run, repair, examples) %}
    {% if repair.ties %}
        {% do dedup_merge._judge_tie(run, repair.ties, '(select * from ' ~ ranked ~ ' where place = 1)', 'the stored table') %}
    {% endif %}
    {% if run.settings.on_null_key != 'allow' and repair.differing %}
        {% do dedup_merge._judge_null_key(run, dedup_merge._count(
            '(select 1 as lost from ' ~ ranked ~ ' as copies where value_place > 1 and ' ~ dedup_merge._is_keyless(run, 'copies') ~ ')'
        ), 'the stored table') %}
    {% endif %}
    {% set kept_in = "Those that differ from their winner are kept in dedup_merge.repaired(ref('" ~ run.name ~ "'))." %}
    {% do run.warnings.append({
        'problem': 'the table holds several rows for ' ~ dedup_merge._counted(repair.kept, 'key') ~ '. The repair keeps the winner of each and removes '
            ~ dedup_merge._counted(repair.removed, 'duplicate row') ~ '.',
        'details': [examples] + ([kept_in] if repair.differing else [])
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


{% macro _ranked_copies_sql(run) %}
    {% set precedence = dedup_merge._version_order(run.recency, run.settings.winner, 'candidate')
        + (['(candidate.' ~ run.deleted_at.slot ~ ' is null) desc'] if run.deleted_at else []) %}
    {% set compared = dedup_merge._without(run.compared, run.recency) %}
    {% set others = dedup_merge._uncompared(dedup_merge._without(run.columns, run.recency), run.key, compared) %}
    {% set candidates -%}
        (
            select
                copies.*,
                {%- for column in run.unsent %}
                {{ dedup_merge._is_placeholder_sql(column, column, 'copies.' ~ column.slot) }} as {{ column.unsent_flag }},
                {%- endfor %}
                true as can_fill
            from {{ dedup_merge._rows_with_keys(run.key, run.table_rows, dedup_merge._repeated_keys(run.key, run.table_rows)) }} as copies
        )
    {%- endset %}
    {{ return(dedup_merge._ranked_sql(run.key, precedence, compared, others, candidates, run.filled, finds_copies=true)) }}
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
    {% set filled = run.filled | rejectattr('is_new') | rejectattr('held_only_null') | list %}
    {% set values = ['action'] + dedup_merge._each(run.key + run.dialect.locator, '{slot}') %}
    {% for column in filled %}
        {% do values.append('cast(' ~ column.slot ~ ' as ' ~ (column.old_type or column.type) ~ ') as ' ~ column.slot) %}
    {% endfor %}
    {% set changes = dedup_merge._repair_changes(run, 'deleted', 'place > 1') ~ ' union all ' ~ dedup_merge._repair_changes(run, 'updated', 'place = 1') %}
    {% do dedup_merge._write(
        dict(run, key=run.key | rejectattr('is_new') | list, update_columns=filled, has_unique_index=false),
        '(select ' ~ (values | join(', ')) ~ ' from (' ~ changes ~ ') as changes)',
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
