{#- `narrow` for a batch that can be read only once. One pass keeps, per key, the rows that differ from the stored
    row and the number that do not. For ranking, the stored row stands in for those: they equal it in all that counts. -#}
{% macro trino___sift_unstaged(run) %}
    {% set stored_nulls = dedup_merge._query(
        'select count(*) as row_count, ' ~ dedup_merge._value_counts_sql(run.key) ~ ' from ' ~ run.table_rows ~ ' as stored'
    )[0] %}
    {% set sifted = dedup_merge._scratch(run, 'sifted', dedup_merge._trino_sifting_sql(run, dedup_merge._columns_with_nulls(run.key, stored_nulls))) %}

    {% set counting %}
        select
            count_if(not is_settled) as row_count,
            {{ dedup_merge._value_counts_sql(run.key) }},
            coalesce(sum(if(is_settled, sent_rows - 1, sent_rows)), 0) as further_rows,
            count_if(is_live) as unsettled_keys
        from {{ sifted }}
    {% endset %}
    {% set counted = dedup_merge._query(counting)[0] %}
    {% set settled_keys = run.live_before - counted.unsettled_keys | int %}
    {% set suspects -%}
        (
            select {{ dedup_merge._trino_unpacked(run, run.sent, 'sent') }}, false as is_marker
            from {{ sifted }} as sifted
            cross join unnest(differing) as sent ({{ (dedup_merge._each(dedup_merge._trino_packed(run, run.sent), '{slot}') + ['found']) | join(', ') }})
            union all
            select {{ dedup_merge._trino_unpacked(run, run.sent, 'held') }}, false from {{ sifted }} as sifted where sent_rows > cardinality(differing)
        )
    {%- endset %}
    {% set held = 'select ' ~ dedup_merge._trino_unpacked(run, run.columns, 'held') ~ ', true as found from ' ~ sifted ~ ' as sifted' %}
    {% do run.update(
        suspects=suspects,
        suspect_rows=0,
        settled_keys=settled_keys,
        batch_rows=settled_keys + counted.further_rows | int,
        null_columns=dedup_merge._columns_with_nulls(run.key, counted),
        stored='(' ~ held ~ ' where is_live is not null)',
        absent='(' ~ held ~ ' where sent_rows = 0)'
    ) %}
{% endmacro %}


{#- Rows older than one that equals the stored row are mere duplicates, so of such a key only the count is kept. -#}
{% macro _trino_sifting_sql(run, null_columns) -%}
    select
        is_settled,
        sent_rows,
        {%- for name in (run.key | map(attribute='slot') | list) + ['differing', 'held', 'is_live'] %}
        if(not is_settled, {{ name }}) as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    from (
        select
            {{ dedup_merge._list(run.key) }},
            count(in_batch) as sent_rows,
            count(in_batch) > count(differing) and count_if(contends) = 0 as is_settled,
            array_agg(differing) filter (where differing is not null) as differing,
            arbitrary(held) as held,
            bool_or(is_live) as is_live
        from ({{ dedup_merge._trino_pairs_sql(run, null_columns) }}) as paired
        group by {{ dedup_merge._list(run.key) }}
        having count(in_batch) <> 1 or count(differing) > 0
    ) as grouped
{%- endmacro %}


{% macro _trino_pairs_sql(run, null_columns) -%}
    select
        {{ dedup_merge._list(run.key, 'coalesce(sent.{slot}, stored.{slot}) as {slot}') }},
        sent.in_batch,
        compared.is_unsettled and not {{ dedup_merge._is_stale(run, 'sent') }} as contends,
        if(sent.in_batch and compared.is_unsettled, {{ dedup_merge._trino_row_sql(run, run.sent, 'sent') }}) as differing,
        if(stored.found and compared.is_unsettled, {{ dedup_merge._trino_row_sql(run, run.columns, 'stored') }}) as held,
        if(stored.found and compared.is_unsettled, {{ dedup_merge._is_live(run, 'stored') }}) as is_live
    from (select batch.*, true as in_batch from {{ run.batch }} as batch) as sent
    full join {{ run.table_rows }} as stored on {{ dedup_merge._same_key(run.key, 'sent', 'stored', null_columns) }}
    cross join lateral (select sent.in_batch is null or {{ dedup_merge._is_unsettled(run) }} as is_unsettled) as compared
    where sent.in_batch or {{ dedup_merge._is_live(run, 'stored') }}
{%- endmacro %}


{#- A packed row leaves out the key, which is stored once beside it, unless matching keys can be spelled differently. -#}
{% macro _trino_packed(run, columns) %}
    {{ return(dedup_merge._without(columns, run.key | selectattr('family', 'in', ['integer', 'decimal', 'text', 'date', 'uuid']) | list)) }}
{% endmacro %}


{% macro _trino_row_sql(run, columns, alias) %}
    {% set packed = dedup_merge._trino_packed(run, columns) %}
    {{ return('cast(row(' ~ ((dedup_merge._each(packed, alias ~ '.{slot}') + ['true']) | join(', '))
        ~ ') as row(' ~ ((dedup_merge._each(packed, '{slot} {type}') + ['found boolean']) | join(', ')) ~ '))') }}
{% endmacro %}


{% macro _trino_unpacked(run, columns, alias) %}
    {% set packed = dedup_merge._names(dedup_merge._trino_packed(run, columns)) %}
    {% set values = [] %}
    {% for column in columns %}
        {% do values.append((alias if column.name in packed else 'sifted') ~ '.' ~ column.slot) %}
    {% endfor %}
    {{ return(values | join(', ')) }}
{% endmacro %}
