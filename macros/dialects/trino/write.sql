{#- One MERGE, which is atomic. It fails if the table is no longer the one that the changes were planned on. -#}
{% macro trino___write_changes(run, changes, actions) %}
    {% set merging %}
        merge into {{ run.target }} as held
        using (
            select * from {{ changes }} as changes
            where {{ dedup_merge._leads_to('any') }} and {{ dedup_merge._trino_is_undisturbed_sql(run) }}
        ) as changes
        on {{ dedup_merge._is_changed_row(run) }} and changes.action <> 'inserted'
        {%- if dedup_merge._rows_to('delete', actions) %}
        when matched and changes.action = 'deleted' then delete
        {%- endif %}
        {%- if dedup_merge._rows_to('update', actions) %}
        when matched then update set {{ dedup_merge._assignments(run) }}
        {%- endif %}
        {%- if dedup_merge._rows_to('insert', actions) %}
        when not matched and changes.action = 'inserted' then
            insert ({{ dedup_merge._list(run.insert_columns, '{quoted}') }}) values ({{ dedup_merge._list(run.insert_columns, 'changes.{slot}') }})
        {%- endif %}
    {% endset %}
    {% do dedup_merge._execute(merging) %}
{% endmacro %}


{% macro _trino_is_undisturbed_sql(run) -%}
    {%- set overtaken = run.name ~ ': the table was changed by another writer during the run. Nothing was written. Run again.' -%}
    if(
        {{ run.holds_lock }} and (select coalesce(max(version), 0) from {{ dedup_merge._trino_writes(run) }}) = {{ run.table_version }},
        true, cast(fail({{ dedup_merge._literal(overtaken) }}) as boolean)
    )
{%- endmacro %}


{#- Before release 461, all of a MERGE's clauses for all columns must fit one JVM method. -#}
{% macro trino___check_width(run) %}
    {% if run.columns | length > 150 %}
        {% set version = dedup_merge._query('select version()')[0][0] | string %}
        {% if modules.re.match('\\d*', version).group() | int < 461 %}
            {% do dedup_merge._fail(run.name,
                'the table would have ' ~ (run.columns | length) ~ ' columns; the limit is 150 on Trino ' ~ version ~ ', which cannot compile a wider MERGE.',
                ['Split the model, pack columns into a row column, or move to Trino 461 or later.']) %}
        {% endif %}
    {% endif %}
{% endmacro %}
