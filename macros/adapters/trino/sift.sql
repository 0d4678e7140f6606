{#- The sift of a batch that can be read only once. One statement keeps, per key, the rows that differ from the stored
    row and the number that do not. The stored row is ranked in their stead: they equal it in all that counts. -#}
{% macro trino___drop_unchanged(run, layout, stored, candidates) %}
    {% if layout.is_staged %}
        {{ return(dedup_merge.default___drop_unchanged(run, layout, stored, candidates)) }}
    {% endif %}
    {% set stored_values = dedup_merge._count_values(run, 'count stored keys', layout.key, stored.rows) %}
    {% set match = dedup_merge._new_match(layout.key, dedup_merge._columns_with_nulls(layout.key, stored_values)) %}
    {% set sifted = dedup_merge._scratch(run, 'sifted',
        dedup_merge._trino_sifting_sql(run, layout, candidates, match)) %}

    {% set counting %}
        select
            count_if(not is_unchanged) as row_count,
            {{ dedup_merge._value_counts_sql(layout.key) }},
            coalesce(sum(if(is_unchanged, sent_rows - 1, sent_rows)), 0) as further_rows,
            count_if(is_live) as changed_keys,
            coalesce(sum(blank_lines), 0) as blank_lines
        from {{ sifted }}
    {% endset %}
    {% set counted = dedup_merge._figures(run, 'count candidates', counting) %}
    {% do dedup_merge._note_blank_lines(run, counted.blank_lines) %}
    {% set judged = dedup_merge._trino_flagged_columns(layout) %}
    {% set fields = dedup_merge._each(dedup_merge._trino_packed(layout, layout.sent + judged), '{slot}') + ['found'] %}
    {% set unpacking %}
        select {{ dedup_merge._trino_unpacked(layout, layout.sent + judged, 'sent') }}, false as is_marker
        from {{ sifted }} as sifted
        cross join unnest(differing) as sent ({{ fields | join(', ') }})
        union all
        select {{ dedup_merge._trino_unpacked(layout, layout.sent, 'existing') }}{{ ', null' * judged | length }}, false
        from {{ sifted }} as sifted
        where is_resent
    {% endset %}
    {% set holding %}
        select {{ dedup_merge._trino_unpacked(layout, layout.columns, 'existing') }}, true as found
        from {{ sifted }} as sifted
        where is_live is not null
    {% endset %}
    {% set unchanged, copied = stored.live - counted.changed_keys, dedup_merge._cte('stored', holding) %}
    {{ return(dict(
        candidates,
        rows=dedup_merge._cte('candidates', unpacking),
        batch_size=unchanged + counted.further_rows,
        unchanged=unchanged,
        match=dedup_merge._new_match(layout.key, dedup_merge._columns_with_nulls(layout.key, counted)),
        stored_rows=copied,
        copied=copied
    )) }}
{% endmacro %}


{#- What a flagged row needs beside the stored columns. -#}
{% macro _trino_flagged_columns(layout) %}
    {% set flag = dedup_merge._new_column(name='', slot=layout.flag, **dedup_merge._of_type('varchar')) %}
    {{ return(layout.unstored + [flag] if layout.flag else []) }}
{% endmacro %}


{#- Rows older than one that equals the stored row are mere duplicates, so of such a key only the count is kept.
    A live stored row that is not among the unpaired versions was sent exactly once.
    Blank lines make one unchanged row that adds to no count. Rows with no key are all kept, to be checked. -#}
{% macro _trino_sifting_sql(run, layout, candidates, match) %}
    {% set key = dedup_merge._list(layout.key, 'sent.{slot}') %}
    {% set is_stale = dedup_merge._is_stale_sql(run, layout, candidates, 'sent') %}
    {% set is_duplicate = '(' ~ is_stale ~ ') and sent.' ~ layout.flag ~ ' is null' if is_stale and layout.flag
        else is_stale %}
    {% set columns = layout.sent + dedup_merge._trino_flagged_columns(layout) %}
    {% set is_live = dedup_merge._is_live_sql(layout, 'stored') or 'true' %}
    {% set grouping %}
        select
            {{ key }},
            sent.is_blank,
            coalesce(sum(if(sent.is_stored, sent.copies)), if(bool_or(compared.is_live), 1, 0)) as resent_rows,
            sum(if(sent.is_stored, 0, sent.copies)) as differing_rows,
            bool_and(sent.is_stored{{ ' or ' ~ is_duplicate if is_duplicate }}) as brings_nothing_newer,
            array_agg({{ dedup_merge._trino_row_sql(layout, columns, 'sent') }})
                filter (where not sent.is_stored) as differing,
            arbitrary(if(stored.found, {{ dedup_merge._trino_row_sql(layout, layout.columns, 'stored') }})) as existing,
            bool_or(compared.is_live) as is_live
        from {{ candidates.stored_rows }} as stored
        right join {{ dedup_merge._trino_unpaired(run, layout, candidates) }} as sent
            on {{ dedup_merge._same_key_sql(match, 'sent', 'stored') }} and not sent.is_blank
        cross join lateral (select if(stored.found, {{ is_live }}) as is_live) as compared
        group by {{ key }}, sent.is_blank
    {% endset %}
    {% set is_keyless = dedup_merge._is_keyless_sql(layout, 'grouped') %}
        select
            is_unchanged,
            if(is_blank, 1, resent_rows + differing_rows) as sent_rows,
            if(is_blank, differing_rows, 0) as blank_lines,
            resent_rows > 0 and not is_unchanged as is_resent,
            {% for name in dedup_merge._each(layout.key, '{slot}') + ['differing', 'existing', 'is_live'] %}
            if(not is_unchanged, {{ name }}) as {{ name }}{{ ',' if not loop.last }}
            {% endfor %}
        from {{ dedup_merge._cte('grouped', grouping) }} as grouped
        cross join lateral (
            select is_blank or resent_rows > 0 and brings_nothing_newer and not ({{ is_keyless }}) as is_unchanged
        ) as judged
{% endmacro %}


{#- Every version of a row, sent or live, except those that are stored and were sent exactly once. Grouping finds
    them faster than a join does, since Trino keeps a group's values together and a join's column by column. -#}
{% macro _trino_unpaired(run, layout, candidates) %}
    {% set judged = dedup_merge._trino_flagged_columns(layout) %}
    {% set settling = layout.key + dedup_merge._versioned_values(layout) + judged[-1:] %}
    {% set telling = settling | unique(attribute='slot') | list %}
    {% set carried = dedup_merge._list(dedup_merge._without(layout.sent + judged, telling)) %}
    {% set sent = dedup_merge._list(layout.sent + judged) %}
    {% set pooling %}
        select {{ sent }}, {{ dedup_merge._is_blank_sql(run, layout) or 'false' }} as is_blank, true as in_batch
        from {{ candidates.rows }}
        union all
        select {{ dedup_merge._list(layout.sent) }}{{ ', null' * judged | length }}, false, false
        from {{ candidates.stored_rows }}
        {{ dedup_merge._where(dedup_merge._is_live_sql(layout)) }}
    {% endset %}
    {% set grouping %}
        select
            {{ dedup_merge._list(telling) }},
            is_blank,
            {{ 'array_agg(row(' ~ carried ~ ', true)) filter (where in_batch) as carried,' if carried }}
            count_if(in_batch) as copies,
            count_if(in_batch) < count(*) as is_stored
        from {{ dedup_merge._cte('pooled', pooling) }}
        group by {{ dedup_merge._list(telling) }}, is_blank
        having count_if(in_batch) <> 1 or count(*) <> 2
    {% endset %}
    {% set select %}
        select {{ sent }}, is_blank, is_stored, {{ 'if(is_stored, copies, 1) as ' if carried }}copies
        from {{ dedup_merge._cte('versions', grouping) }}
        {% if carried %}
        left join unnest(if(not is_stored, carried)) as copy_of_version ({{ carried }}, found) on true
        {% endif %}
    {% endset %}
    {{ return(dedup_merge._cte('unpaired', select)) }}
{% endmacro %}


{#- A packed row leaves out the key, which is stored once beside it, unless equal keys can be spelled differently. -#}
{% macro _trino_packed(layout, columns) %}
    {% set exact = layout.key | selectattr('family', 'in', ['integer', 'decimal', 'text', 'date', 'uuid']) %}
    {{ return(dedup_merge._without(columns, exact)) }}
{% endmacro %}


{% macro _trino_row_sql(layout, columns, alias) %}
    {% set packed = dedup_merge._trino_packed(layout, columns) %}
    {% set values = dedup_merge._each(packed, alias ~ '.{slot}') + ['true'] %}
    {% set fields = dedup_merge._each(packed, '{slot} {type}') + ['found boolean'] %}
    {{ return('cast(row(' ~ (values | join(', ')) ~ ') as row(' ~ (fields | join(', ')) ~ '))') }}
{% endmacro %}


{% macro _trino_unpacked(layout, columns, alias) %}
    {% set packed = dedup_merge._names(dedup_merge._trino_packed(layout, columns)) %}
    {% set values = [] %}
    {% for column in columns %}
        {% do values.append((alias if column.name in packed else 'sifted') ~ '.' ~ column.slot) %}
    {% endfor %}
    {{ return(values | join(', ')) }}
{% endmacro %}
