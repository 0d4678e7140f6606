{#- The rows of each key with their `place`; place 1 wins, and says whether it `is_tied`.
    `precedence` orders by version and marker. The values settle the rest, so input order never matters.
    Exact copies share one `value_place`. -#}
{% macro _ranked_sql(key, precedence, compared, others, rows, filled=[], finds_copies=false) -%}
    {%- set value_order = dedup_merge._seam('_value_order_sql') %}
    {%- set by_key = dedup_merge._partition_by(key, 'candidate.{slot}') %}
    {%- set by_compared = precedence + value_order(compared, 'candidate') %}
    {%- set full_order = by_compared + value_order(others, 'candidate') %}
    select
        candidate.*,
        {%- for column in filled %}
        {%- set can_give = 'candidate.can_fill and ' ~ dedup_merge._was_sent_sql(column, 'candidate') %}
        first_value(case when {{ can_give }} then candidate.{{ column.slot }} end) over (
            {{ by_key }} {{ dedup_merge._order_by(['(' ~ can_give ~ ') desc'] + full_order) }}
        ) as filled_{{ column.slot }},
        {%- if column.unsent_flag %}
        not bool_or({{ can_give }}) over ({{ by_key }}) as filled_{{ column.unsent_flag }},
        {%- endif %}
        {%- endfor %}
        {%- if finds_copies %}
        rank() over ({{ by_key }} {{ dedup_merge._order_by(full_order) }}) as value_place,
        {%- endif %}
        {#- Both count peers: the rows level with this one, and those of them that also have its values. #}
        count(*) over ({{ by_key }} {{ dedup_merge._order_by(precedence) }})
            > count(*) over ({{ by_key }} {{ dedup_merge._order_by(by_compared) }}) as is_tied,
        row_number() over ({{ by_key }} {{ dedup_merge._order_by(full_order) }}) as place
    from {{ rows }} as candidate
{%- endmacro %}


{% macro _order_by(order) %}
    {{ return('order by ' ~ (order | join(', ')) if order else '') }}
{% endmacro %}


{#- What settles a tie after the compared columns. Keys that match may still be spelled differently. -#}
{% macro _uncompared(columns, key, compared) %}
    {% set exact_keys = key | rejectattr('collation') | rejectattr('family', 'in', ['other', 'nested']) | list %}
    {{ return(dedup_merge._without(columns, exact_keys + compared)) }}
{% endmacro %}


{% macro _judge_tie(run, ties, winners, place) %}
    {% set refuses = run.settings.on_tie == 'error' %}
    {% do (run.findings if refuses else run.warnings).append({
        'problem': 'tie in ' ~ place ~ ': ' ~ ties ~ (' key has' if ties == 1 else ' keys have') ~ ' no single winner, since '
            ~ ('rows of the same version differ.' if run.recency else 'the rows differ and there is no dedup_recency.'),
        'details': [
            dedup_merge._example_keys(run.key, winners, 'is_tied'),
            'Only one row of a key is kept. If these are different records, unique_key may name a partition '
                ~ 'and not a row: add the columns that tell them apart.',
            'If they are versions of one record, add a column that orders them to dedup_recency'
                ~ (', or set dedup_on_tie: warn to keep one by value and drop the others.' if refuses
                    else '. Until then the pick is by value.')
        ]
    }) %}
{% endmacro %}
