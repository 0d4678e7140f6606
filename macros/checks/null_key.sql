{#- Rows whose key is NULL in every part are one key to the rules, but are often records that lost theirs. -#}

{% macro _is_keyless(run, alias) %}
    {{ return(dedup_merge._each(run.key, alias ~ '.{slot} is not distinct from null') | join(' and ')) }}
{% endmacro %}


{% macro _may_be_keyless(run) %}
    {{ return(run.settings.on_null_key != 'allow' and run.null_columns | length == run.key | length) }}
{% endmacro %}


{% macro _check_null_key(run) %}
    {% if not dedup_merge._may_be_keyless(run) %}
        {{ return(none) }}
    {% endif %}
    {% set keyless = '(select * from ' ~ run.suspects ~ ' as sent where not is_marker and ' ~ dedup_merge._is_keyless(run, 'sent') ~ ')' %}
    {% set values = dedup_merge._without(run.compared, run.recency) %}
    {% set in_batch = dedup_merge._rows_unlike(run, keyless, keyless, run.recency + values) %}
    {% if in_batch %}
        {% do dedup_merge._judge_null_key(run, dedup_merge._count(keyless) - 1, 'the batch') %}
    {#- A full extract replaces the stored row, whoever that was. -#}
    {% elif values and not run.is_fresh and not (run.judges_absence and not run.scope and not run.settings.absence_where) %}
        {% set stored -%}
            (
                select * from {{ run.stored }} as stored
                where {{ dedup_merge._each(run.key, '{slot} is null') | join(' and ') }} and {{ dedup_merge._is_live(run) }}
            )
        {%- endset %}
        {% set replaces = dedup_merge._rows_unlike(run, keyless, stored, values, run.filled) %}
        {% do dedup_merge._judge_null_key(run, 1 if replaces else 0, 'the batch and the table') %}
    {% endif %}
{% endmacro %}


{#- How many of `rows` differ from one row of `others`. In the `filled` columns, only a value that was sent can. -#}
{% macro _rows_unlike(run, rows, others, columns, filled=[]) %}
    {% set sent = {} %}
    {% for column in filled %}
        {% do sent.update({column.slot: 'case when {1} then mine.{0} else other.{0} end'.format(column.slot, dedup_merge._was_sent_sql(column, 'mine'))}) %}
    {% endfor %}
    {% set unlike -%}
        (
            select 1 as is_unlike
            from {{ rows }} as mine
            inner join (select * from {{ others }} as others limit 1) as other on {{ dedup_merge._same_key(run.key, 'mine', 'other') }}
            where {{ dedup_merge._differs(columns, 'mine', 'other', sent) }}
        )
    {%- endset %}
    {{ return(dedup_merge._count(unlike)) }}
{% endmacro %}


{% macro _judge_null_key(run, lost, place) %}
    {% if lost %}
        {% do (run.findings if run.settings.on_null_key == 'error' else run.warnings).append({
            'problem': 'different rows in ' ~ place ~ ' have no key: ' ~ (run.key | join(', ', 'name'))
                ~ (' is' if run.key | length == 1 else ' are all') ~ ' NULL. They count as one key, which keeps one row and drops ' ~ lost ~ '.',
            'details': ['Give them keys at the source or in the model. If NULL is one real key, set dedup_on_null_key: allow.']
        }) %}
    {% endif %}
{% endmacro %}


{#- A row that is NULL throughout, as a line of bare separators gives. -#}
{% macro _is_blank_sql(run, alias) %}
    {% if run.settings.on_null_key == 'allow' or not dedup_merge._without(run.sent, run.key) %}
        {{ return('false') }}
    {% endif %}
    {% set nulls = dedup_merge._each(run.key + dedup_merge._without(run.sent + run.passing, run.key), alias ~ '.{slot} is not distinct from null') %}
    {{ return('(' ~ ((nulls + dedup_merge._each(run.unsent, 'not ' ~ alias ~ '.{unsent_flag}')) | join(' and ')) ~ ')') }}
{% endmacro %}


{% macro _note_blank_lines(run, count) %}
    {% if count %}
        {% do dedup_merge._say(run.name, 'passed over ' ~ dedup_merge._counted(count, 'blank line') ~ ', NULL in every column.') %}
    {% endif %}
{% endmacro %}
