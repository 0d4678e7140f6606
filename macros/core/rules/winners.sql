{#- One row per key of `rows`, which are some of the candidates: the carried columns and their unsent flags,
    `is_marker`, `is_tied` and, with filled columns, `follows_marker`. -#}
{% macro _winners_sql(run, layout, candidates, rows) %}
    {% set precedence = dedup_merge._precedence(run, layout) %}
    {% set competing = dedup_merge._fill_candidates(run, layout, candidates, rows) if layout.filled else rows %}
    {% set competing = dedup_merge._with_rivals(run, layout, competing) if run.settings.delete_when else competing %}
    {% set carried = dedup_merge._ranked_columns(layout) %}
    {% set ranking = dedup_merge._ranked_by_layout_sql(layout, carried, precedence, competing) %}
    {% set ranked = dedup_merge._cte('ranked', ranking) %}
    {% set slots = dedup_merge._each(carried, '{slot}') + ['is_marker', 'is_tied', 'follows_marker', 'place'] %}
    {% set slots = slots + (['has_rival'] if run.settings.delete_when else []) %}
    {% set is_tied = 'case when is_marker then has_rival else is_tied end as ' if run.settings.delete_when %}
        select
            {{ dedup_merge._filled_slots(layout, carried) }},
            {% for column in layout.unsent %}
            filled_{{ column.unsent_flag }} as {{ column.unsent_flag }},
            {% endfor %}
            is_marker,
            {{ is_tied }}is_tied{{ ', follows_marker' if layout.filled }}
        from {{ dedup_merge._with_filled_values(layout, slots, ranked) if layout.filled else ranked }}
        where place = 1
{% endmacro %}


{#- A marker of a key's newest version `has_rival` if an ordinary row has that version too. -#}
{% macro _with_rivals(run, layout, rows) %}
    {% set select %}
        select
            candidate.*,
            {{ dbt.bool_or('not candidate.is_marker') }} over (
                {{ dedup_merge._partition_by(layout.key, 'candidate.{slot}') }}
                {{ dedup_merge._order_by(dedup_merge._version_order(layout.recency, run.settings.winner)) }}
            ) as has_rival
        from {{ rows }} as candidate
    {% endset %}
    {{ return(dedup_merge._cte('rivals', select)) }}
{% endmacro %}


{#- The same columns for rows that are alone with their key. -#}
{% macro _sole_winners_sql(layout, rows) %}
        select
            {{ dedup_merge._list(dedup_merge._ranked_columns(layout) + dedup_merge._unsent_flags(layout)) }},
            is_marker,
            false as is_tied{{ ', false as follows_marker' if layout.filled }}
        from {{ rows }}
{% endmacro %}


{% macro _precedence(run, layout) %}
    {% set by_version = dedup_merge._version_order(layout.recency, run.settings.winner) %}
    {{ return(by_version + (['candidate.is_marker desc'] if run.settings.delete_when else [])) }}
{% endmacro %}


{#- A row can fill a value unless it is stale or a marker outranks it. A marker that is not stale
    also cuts the key off from its stored row. -#}
{% macro _fill_candidates(run, layout, candidates, rows) %}
    {% set by_key = dedup_merge._partition_by(layout.key, 'candidate.{slot}') %}
    {% set dating %}
        select
            sent.*,
            (
                {{ dedup_merge._is_stale_sql(run, layout, candidates, 'sent') or 'false' }}
            ) as is_stale
        from {{ rows }} as sent
        {{ dedup_merge._joins_to_the_past(candidates, 'sent') }}
    {% endset %}
    {% set select %}
        select
            candidate.*,
            not candidate.is_stale and not {{ dbt.bool_or('candidate.is_marker') }} over (
                {{ by_key }}
                {{ dedup_merge._order_by(dedup_merge._precedence(run, layout)) }}
            ) as can_fill,
            {{ dbt.bool_or('candidate.is_marker and not candidate.is_stale') }} over ({{ by_key }}) as follows_marker
        from {{ dedup_merge._cte('dated', dating) }} as candidate
    {% endset %}
    {{ return(dedup_merge._cte('fillers', select)) }}
{% endmacro %}
