{#- Text may order rows only where it sorts as it reads. -#}
{% macro _check_text_order(run, layout, batch, stored, candidates) %}
    {% set findings = [] %}
    {% for column in layout.recency if dedup_merge._is_text(column.base) %}
        {% set keys = dedup_merge._keys_of('candidate_keys', layout.key, candidates.rows) %}
        {% set stored_rows = candidates.stored_rows %}
        {% set met = stored_rows and dedup_merge._rows_looked_up('met', candidates.match, stored_rows, keys) %}
        {% set sent = batch.rows if layout.is_staged else candidates.rows %}
        {% set places = [sent, met, candidates.remembered, stored.repair and stored.repair.rows] %}
        {% do findings.extend(dedup_merge._check_forms(run, 'dedup_recency', column, places)) %}
    {% endfor %}
    {% if layout.extracted_at and dedup_merge._is_text(layout.extracted_at.base) %}
        {% set places = [batch.all_extracts or batch.rows, dedup_merge._last_applied_extracts(run, layout)] %}
        {% do findings.extend(dedup_merge._check_forms(run, 'dedup_extracted_at', layout.extracted_at, places)) %}
    {% endif %}
    {{ return(findings) }}
{% endmacro %}


{#- All of the column's values in these relations must have one form. -#}
{% macro _check_forms(run, option, column, places) %}
    {% set listing %}
        {% for rows in places | select %}
        {{ 'union all' if not loop.first }}
        select {{ dedup_merge._seam('_text_sql')(column, column.slot) }} as sent
        from {{ rows }}
        where {{ column.slot }} is not null
        {% endfor %}
    {% endset %}
    {% set grouping %}
        select {{ dedup_merge._form_sql(run, 'sent') }} as form, min(sent) as example
        from {{ dedup_merge._cte('texts', listing) }}
        group by 1
    {% endset %}
    {% set shown = ['form', 'substr(example, 1, 61)'] %}
    {% set forms = dedup_merge._sample(run, shown, dedup_merge._cte('forms', grouping), ['form nulls first'], 3) %}
    {% if forms | length < 2 and none not in forms | map('first') %}
        {{ return([]) }}
    {% endif %}
    {% set examples = [] %}
    {% for _, text in forms %}
        {% do examples.append(dedup_merge._show_text(text)) %}
    {% endfor %}
    {% set advice = 'Cast it to a number or a timestamp in the model. The stored column then takes that type.'
        if dedup_merge._is_text(column.source.base)
        else 'It cannot become ' ~ column.source.type ~ ': ' ~ column.obstacle ~ '. Or make a full refresh.' %}
    {{ return([dedup_merge._new_finding(
        option ~ " names '" ~ column.name ~ "', whose text does not sort as it reads: '9' comes after '10'.",
        [
            'For example: ' ~ examples | join(', '),
            'Only letters and digits of one length do, or ISO times with one offset.',
            advice
        ]
    )]) }}
{% endmacro %}


{#- What two texts must share to sort as they read, or NULL. The digits of a second would be compared with the offset
    of a shorter time, so times that have one must be equally long. -#}
{% macro _form_sql(run, text) -%}
    {%- set matches = dedup_merge._seam('_matches_sql') -%}
    {%- set length = dedup_merge._cast('length(' ~ text ~ ')', run.dialect.varchar) -%}
    {%- set local = '^[0-9]{4}-[0-9]{2}(-[0-9]{2}([T ][0-9]{2}:[0-9]{2}(:[0-9]{2}([.][0-9]+)?)?)?)?' -%}
    {%- set offset = dedup_merge._seam('_without_matches_sql')(text, local) -%}
            case
                when {{ matches(text, '^[A-Za-z0-9]+$') }} then {{ length }}
                when {{ matches(text, local ~ '$') }} then 'time' || substr({{ text }}, 11, 1)
                when {{ matches(text, local ~ ' ?(Z|UTC|[-+][0-9]{2}(:?[0-9]{2})?)$') }} and length({{ text }}) > 16
                    then substr({{ text }}, 11, 1) || {{ offset }} || {{ length }}
            end
{%- endmacro %}
