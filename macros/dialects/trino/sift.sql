{#- `narrow` for a batch that can be read only once. One statement keeps, per key, the rows that differ from the
    stored row and the number that do not. For ranking, the stored row stands in for those: they equal it in all that counts. -#}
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
            count_if(is_live) as unsettled_keys,
            coalesce(sum(blank_lines), 0) as blank_lines
        from {{ sifted }}
    {% endset %}
    {% set counted = dedup_merge._query(counting)[0] %}
    {% do dedup_merge._note_blank_lines(run, counted.blank_lines | int) %}
    {% set settled_keys = run.live_before - counted.unsettled_keys | int %}
    {% set suspects -%}
        (
            select {{ dedup_merge._trino_unpacked(run, run.sent, 'sent') }}, false as is_marker
            from {{ sifted }} as sifted
            cross join unnest(differing) as sent ({{ (dedup_merge._each(dedup_merge._trino_packed(run, run.sent), '{slot}') + ['found']) | join(', ') }})
            union all
            select {{ dedup_merge._trino_unpacked(run, run.sent, 'held') }}, false from {{ sifted }} as sifted where is_resent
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


{#- Rows older than one that equals the stored row are mere duplicates, so of such a key only the count is kept.
    A live stored row that is not among the unpaired versions was sent exactly once.
    Blank lines make one settled row that adds to no count. Rows with no key are all kept, to be checked. -#}
{% macro _trino_sifting_sql(run, null_columns) -%}
    select
        is_settled,
        if(is_blank, 1, resent_rows + differing_rows) as sent_rows,
        if(is_blank, differing_rows, 0) as blank_lines,
        resent_rows > 0 and not is_settled as is_resent,
        {%- for name in (run.key | map(attribute='slot') | list) + ['differing', 'held', 'is_live'] %}
        if(not is_settled, {{ name }}) as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    from (
        select
            {{ dedup_merge._list(run.key, 'sent.{slot}') }},
            sent.is_blank,
            coalesce(sum(if(sent.is_held, sent.copies)), if(bool_or(compared.is_live), 1, 0)) as resent_rows,
            sum(if(sent.is_held, 0, sent.copies)) as differing_rows,
            bool_and(sent.is_held or {{ dedup_merge._is_stale(run, 'sent') }}) as brings_nothing_newer,
            array_agg({{ dedup_merge._trino_row_sql(run, run.sent, 'sent') }}) filter (where not sent.is_held) as differing,
            arbitrary(if(stored.found, {{ dedup_merge._trino_row_sql(run, run.columns, 'stored') }})) as held,
            bool_or(compared.is_live) as is_live
        from {{ run.table_rows }} as stored
        right join ({{ dedup_merge._trino_unpaired_sql(run) }}) as sent
            on {{ dedup_merge._same_key(run.key, 'sent', 'stored', null_columns) }} and not sent.is_blank
        cross join lateral (select if(stored.found, {{ dedup_merge._is_live(run, 'stored') }}) as is_live) as compared
        group by {{ dedup_merge._list(run.key, 'sent.{slot}') }}, sent.is_blank
    ) as grouped
    cross join lateral (
        select is_blank or resent_rows > 0 and brings_nothing_newer and not ({{ dedup_merge._is_keyless(run, 'grouped') }}) as is_settled
    ) as judged
{%- endmacro %}


{#- Every version of a row, sent or live, except those that are held and were sent exactly once. Grouping finds
    them faster than a join does, since Trino keeps a group's values together and a join's column by column. -#}
{% macro _trino_unpaired_sql(run) -%}
    {%- set telling = (run.key + run.recency + run.compared) | unique(attribute='slot', case_sensitive=true) | list %}
    {%- set carried = dedup_merge._without(run.sent, telling) %}
    select {{ dedup_merge._list(run.sent) }}, is_blank, is_held, {{ 'if(is_held, copies, 1) as ' if carried }}copies
    from (
        select
            {{ dedup_merge._list(telling) }},
            is_blank,
            {%- if carried %}
            array_agg(row({{ dedup_merge._list(carried) }}, true)) filter (where in_batch) as carried,
            {%- endif %}
            count_if(in_batch) as copies,
            count_if(in_batch) < count(*) as is_held
        from (
            select {{ dedup_merge._list(run.sent) }}, {{ dedup_merge._is_blank_sql(run, 'batch') }} as is_blank, true as in_batch
            from {{ run.batch }} as batch
            union all
            select {{ dedup_merge._list(run.sent) }}, false, false from {{ run.table_rows }} as stored where {{ dedup_merge._is_live(run) }}
        ) as pooled
        group by {{ dedup_merge._list(telling) }}, is_blank
        having count_if(in_batch) <> 1 or count(*) <> 2
    ) as versions
    {%- if carried %}
    left join unnest(if(not is_held, carried)) as copy_of_version ({{ dedup_merge._list(carried) }}, found) on true
    {%- endif %}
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
