{#- One row per key of `rows`: the sent columns and their unsent flags, `is_marker`, `is_tied` and, with filled columns, `follows_marker`. -#}
{% macro _winners_sql(run, rows) -%}
    {%- set precedence = dedup_merge._precedence(run) %}
    {%- set compared = dedup_merge._without(run.compared, run.recency) %}
    {%- set others = dedup_merge._uncompared(dedup_merge._without(run.sent, run.recency), run.key, compared) %}
    {%- set candidates = dedup_merge._fill_candidates_sql(run, rows, precedence) if run.filled else rows %}
    select
        {%- for column in run.sent %}
        {{ 'filled_' ~ column.slot ~ ' as ' if column in run.filled }}{{ column.slot }},
        {%- endfor %}
        {{ dedup_merge._each(run.unsent, 'filled_{unsent_flag} as {unsent_flag}, ') | join -}}
        is_marker,
        is_tied and not is_marker as is_tied
        {{- ', follows_marker' if run.filled }}
    from ({{ dedup_merge._ranked_sql(run.key, precedence, compared, others, candidates, run.filled) }}) as ranked
    where place = 1
{%- endmacro %}


{% macro _precedence(run) %}
    {% set by_version = dedup_merge._version_order(run.recency, run.settings.winner, 'candidate') %}
    {{ return(by_version + (['candidate.is_marker desc'] if run.settings.delete_when else [])) }}
{% endmacro %}


{#- A row can fill a value unless it is stale or a marker outranks it. A marker that is not stale
    also cuts the key off from its stored row. -#}
{% macro _fill_candidates_sql(run, rows, precedence) -%}
    {%- set by_key = dedup_merge._partition_by(run.key, 'candidate.{slot}') -%}
    (
        select
            candidate.*,
            not candidate.is_stale
                and not bool_or(candidate.is_marker) over ({{ by_key }} {{ dedup_merge._order_by(precedence) }}) as can_fill,
            bool_or(candidate.is_marker and not candidate.is_stale) over ({{ by_key }}) as follows_marker
        from (
            select sent.*, {{ dedup_merge._is_stale(run, 'sent') }} as is_stale
            from {{ rows }} as sent
            {{- dedup_merge._history_joins(run, 'sent') }}
        ) as candidate
    )
{%- endmacro %}
