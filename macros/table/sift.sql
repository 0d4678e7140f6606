{#- Most of a large extract is what the table already holds. Takes the suspects as the whole batch, and returns them
    less each key whose every row equals its live stored row: one such row is unchanged and the rest are duplicates.
    The same pass keeps the stored rows of the other keys, the absent ones included. -#}
{% macro default___sift(run, layout, stored, suspects) %}
    {% set is_live = dedup_merge._is_live(layout, 'stored') or 'true' %}
    {% set sent = dedup_merge._cte('sent', 'select batch.*, true as in_batch from ' ~ suspects.rows ~ ' as batch') %}
    {% set comparing %}
        select
            {% for column in layout.located %}
            {% if column in layout.key %}
            coalesce(stored.{{ column.slot }}, sent.{{ column.slot }}) as {{ column.slot }},
            {% else %}
            stored.{{ column.slot }},
            {% endif %}
            {% endfor %}
            stored.found,
            sent.in_batch
        from {{ sent }} as sent
        full join {{ stored.rows }} as stored
            on {{ dedup_merge._same_key(suspects.match, 'sent', 'stored') }}
        where
            case
                when sent.in_batch is null then {{ is_live }}
                else {{ dedup_merge._is_unsettled(layout) }}
            end
    {% endset %}
    {% set numbering %}
        select unsettled.*, row_number() over ({{ dedup_merge._partition_by(layout.key) }}) as copy_number
        from {{ dedup_merge._cte('unsettled', comparing) }} as unsettled
    {% endset %}
    {% set numbered = dedup_merge._cte('numbered', numbering) %}
    {% set sifted = dedup_merge._scratch(run, 'sifted', 'select * from ' ~ numbered ~ ' where copy_number = 1') %}

    {% set keys = dedup_merge._keys_of('unsettled_keys', layout.key, sifted, 'in_batch', distinct=false) %}
    {% set wanted = dedup_merge._rows_with_keys('suspects', suspects.match, suspects.rows, keys) %}
    {% set rows = dedup_merge._scratch(run, 'suspects', 'select * from ' ~ wanted) %}
    {% set counting %}
        select
            (select count(*) from {{ rows }}) as suspect_rows,
            count(case when {{ dedup_merge._all(['found', dedup_merge._is_live(layout)]) }} then 1 end) as unsettled
        from {{ sifted }}
    {% endset %}
    {% set counted = dedup_merge._figures(run, 'count suspects', counting) %}
    {% set held = dedup_merge._subset('stored', sifted, 'found') %}
    {{ return(dict(
        suspects,
        rows=rows,
        size=counted.suspect_rows,
        settled=stored.live - counted.unsettled,
        stored_rows=held,
        sifted=held
    )) }}
{% endmacro %}
