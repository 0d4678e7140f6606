{#- Remembered deletes. Rows are only ever added, so taking a run back is deleting its rows. -#}

{% macro _delete_columns(run) %}
    {{ return(dedup_merge._numbered('key', run.key | sort(attribute='name')) + dedup_merge._numbered('version', run.recency)) }}
{% endmacro %}


{% macro _all_remembered_deletes(run) -%}
    (
        select run_number, run_at,
            {{ dedup_merge._kept_values_sql(run, 'deletes', dedup_merge._delete_columns(run)) }}
        from {{ dedup_merge._state_relation(run.target, 'deletes') }}
    )
{%- endmacro %}


{#- The newest remembered delete of each suspect key. -#}
{% macro _remembered_deletes_sql(run) -%}
    select * from (
        select deletes.*, true as found, row_number() over ({{ dedup_merge._partition_by(run.key) }} order by run_number desc) as age
        from {{ dedup_merge._rows_with_keys(
            run.key, dedup_merge._all_remembered_deletes(run), dedup_merge._keys_of(run.key, run.suspects), run.null_columns
        ) }} as deletes
    ) as aged
    where age = 1
{%- endmacro %}


{% macro _remember_deletes(run, changes) %}
    {% set items = dedup_merge._each(dedup_merge._without(run.key, run.recency), '{slot}') + dedup_merge._each(run.recency, 'sent_{slot} as {slot}') %}
    {% do dedup_merge._append_state(run, 'deletes', dedup_merge._bookkeeping(run), dedup_merge._delete_columns(run),
        '(select ' ~ (items | join(', ')) ~ ' from ' ~ changes ~ ' as changes where remembers)') %}
{% endmacro %}
