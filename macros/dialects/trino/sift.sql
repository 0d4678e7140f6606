{#- `narrow` for a batch that can be read only once. One pass keeps, per key, the rows that differ from the stored
    row and the number that do not. For ranking, the stored row stands in for those: they equal it in all that counts. -#}
{% macro trino___sift_unstaged(run) %}
    {% set stored_nulls = dedup_merge._query(
        'select count(*) as row_count, ' ~ dedup_merge._value_counts_sql(run.key) ~ ' from ' ~ run.table_rows ~ ' as stored'
    )[0] %}
    {% set sifted = dedup_merge._scratch(run, 'sifted', dedup_merge._trino_sifting_sql(run, dedup_merge._columns_with_nulls(run.key, stored_nulls))) %}

    {% set counting %}
        select
            count(*) as row_count,
            {{ dedup_merge._value_counts_sql(run.key) }},
            coalesce(sum(sent_rows), 0) as sent_rows,
            count_if(is_live) as unsettled_keys,
            count_if(differing is null and sent_rows > 0) as repeated_settled_keys
        from {{ sifted }}
    {% endset %}
    {% set counted = dedup_merge._query(counting)[0] %}
    {% set settled_keys = run.live_before - counted.unsettled_keys | int %}
    {% set suspects -%}
        (
            select {{ dedup_merge._list(run.sent, 'sent.{slot}') }}, false as is_marker
            from {{ sifted }} cross join unnest(differing) as sent ({{ dedup_merge._list(run.sent) }})
            union all
            select {{ dedup_merge._list(run.sent, 'held.{slot}') }}, false from {{ sifted }} where sent_rows > cardinality(differing)
        )
    {%- endset %}
    {% do run.update(
        suspects=suspects,
        suspect_rows=0,
        settled_keys=settled_keys,
        batch_rows=settled_keys + (counted.sent_rows - counted.repeated_settled_keys) | int,
        null_columns=dedup_merge._columns_with_nulls(run.key, counted),
        stored='(select ' ~ dedup_merge._list(run.columns, 'held.{slot}') ~ ', true as found from ' ~ sifted ~ ' where is_live is not null)'
    ) %}
{% endmacro %}


{% macro _trino_sifting_sql(run, null_columns) -%}
    select
        {{ dedup_merge._list(run.key) }},
        count(in_batch) as sent_rows,
        array_agg(differing) filter (where differing is not null) as differing,
        arbitrary(held) as held,
        bool_or(is_live) as is_live
    from (
        select
            {{ dedup_merge._list(run.key, 'coalesce(sent.{slot}, stored.{slot}) as {slot}') }},
            sent.in_batch,
            if(sent.in_batch and compared.is_unsettled, {{ dedup_merge._trino_row_sql(run.sent, 'sent') }}) as differing,
            if(stored.found and compared.is_unsettled, {{ dedup_merge._trino_row_sql(run.columns, 'stored') }}) as held,
            if(stored.found and compared.is_unsettled, {{ dedup_merge._is_live(run, 'stored') }}) as is_live
        from (select batch.*, true as in_batch from {{ run.batch }} as batch) as sent
        full join {{ run.table_rows }} as stored on {{ dedup_merge._same_key(run.key, 'sent', 'stored', null_columns) }}
        cross join lateral (select sent.in_batch is null or {{ dedup_merge._is_unsettled(run) }} as is_unsettled) as compared
        where sent.in_batch or {{ dedup_merge._is_live(run, 'stored') }}
    ) as paired
    group by {{ dedup_merge._list(run.key) }}
    having count(in_batch) <> 1 or count(differing) > 0
{%- endmacro %}


{% macro _trino_row_sql(columns, alias) -%}
    cast(row({{ dedup_merge._list(columns, alias ~ '.{slot}') }}) as row({{ dedup_merge._list(columns, '{slot} {type}') }}))
{%- endmacro %}
