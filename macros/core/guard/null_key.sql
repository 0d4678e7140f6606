{#- Rows whose key is NULL in every part are one key to the rules, but are often records that lost theirs. -#}
{% macro _check_null_key(run, layout, batch, candidates) %}
    {% set is_keyless = 'not is_marker and ' ~ dedup_merge._is_keyless_sql(layout) %}
    {% set keyless = dedup_merge._subset('keyless', candidates.rows, is_keyless) %}
    {% if dedup_merge._rows_unlike(run, layout, keyless, keyless, dedup_merge._versioned_values(layout)) %}
        {% set lost = dedup_merge._count(run, 'keyless rows', keyless) - 1 %}
        {{ return(dedup_merge._null_key_findings(run, layout, lost, 'the batch')) }}
    {% endif %}

    {% set values = dedup_merge._without(layout.compared, layout.recency) %}
    {#- A full extract replaces the stored row, whoever that was, and so does a computed batch. -#}
    {% set is_whole = run.coverage or batch.shows_absence and not layout.scope and not run.settings.absence_where %}
    {% if is_whole or not values or not candidates.stored_rows %}
        {{ return([]) }}
    {% endif %}
    {% set has_no_key = dedup_merge._each(layout.key, '{slot} is null') %}
    {% set is_stored_keyless = dedup_merge._all(has_no_key + [dedup_merge._is_live_sql(layout)]) %}
    {% set stored_keyless = dedup_merge._subset('stored_keyless', candidates.stored_rows, is_stored_keyless) %}
    {% set replaces = dedup_merge._rows_unlike(run, layout, keyless, stored_keyless, values, layout.filled) %}
    {{ return(dedup_merge._null_key_findings(run, layout, 1 if replaces else 0, 'the batch and the table')) }}
{% endmacro %}


{#- How many of `rows` differ from one row of `others`. In the `filled` columns, only a value that was sent can. -#}
{% macro _rows_unlike(run, layout, rows, others, columns, filled=[]) %}
    {% set sent = {} %}
    {% for column in filled %}
        {% set was_sent = dedup_merge._was_sent_sql(column, 'mine') %}
        {% set value = dedup_merge._fill('case when {1} then mine.{0} else other.{0} end', column.slot, was_sent) %}
        {% do sent.update({column.slot: value}) %}
    {% endfor %}
    {% set select %}
        select count(*) as unlike
        from {{ rows }} as mine
        inner join {{ dedup_merge._cte('one_other', 'select * from ' ~ others ~ ' limit 1') }} as other
            on {{ dedup_merge._same_key_sql(dedup_merge._new_match(layout.key), 'mine', 'other') }}
        where {{ dedup_merge._differs_sql(columns, 'mine', 'other', sent) }}
    {% endset %}
    {{ return(dedup_merge._figures(run, 'compare keyless rows', select).unlike) }}
{% endmacro %}


{% macro _null_key_findings(run, layout, lost, place) %}
    {% set names = dedup_merge._list(layout.key, '{name}') ~ (' is' if layout.key | length == 1 else ' are all') %}
    {{ return([dedup_merge._new_finding(
        'different rows in ' ~ place ~ ' have no key: ' ~ names
            ~ ' NULL. They count as one key, which keeps one row and drops ' ~ lost ~ '.',
        ['Give them keys at the source or in the model. If NULL is one real key, set dedup_on_null_key: allow.'],
        refuses=run.settings.on_null_key == 'error'
    )] if lost else []) }}
{% endmacro %}


{% macro _note_blank_lines(run, count) %}
    {% if count %}
        {% set lines = dedup_merge._counted(count, 'blank line') %}
        {% do dedup_merge._say(run.name, 'passed over ' ~ lines ~ ', NULL in every column.') %}
    {% endif %}
{% endmacro %}
