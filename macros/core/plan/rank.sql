{#- One winner per suspect key. -#}
{% macro _rank(run, plan) %}
    {% do dedup_merge._enter(run, 'rank', 'picking winners') %}
    {% set layout, batch, suspects = plan.layout, plan.batch, plan.suspects %}
    {% set may_be_keyless = dedup_merge._may_be_keyless(run, layout, suspects.match.nullable) %}
    {% set findings = dedup_merge._check_null_key(run, layout, batch, suspects) if may_be_keyless else [] %}
    {% set ranking = dedup_merge._choose_ranking(run, batch, suspects) %}
    {% if ranking == 'no rows' %}
        {% set winners = dedup_merge._sole_winners(run, layout, suspects) %}
    {% elif ranking == 'repeated keys' %}
        {% set winners = dedup_merge._rank_repeats(run, layout, suspects) %}
    {% else %}
        {% set winners = dedup_merge._winners_of(run, dedup_merge._winners_sql(run, layout, suspects, suspects.rows)) %}
    {% endif %}
    {{ return(dict(winners, findings=findings)) }}
{% endmacro %}


{% macro _sole_winners(run, layout, suspects) %}
    {% set select = dedup_merge._sole_winners_sql(layout, suspects.rows) %}
    {{ return(dedup_merge._winners_of(run, select, unranked=suspects.size)) }}
{% endmacro %}


{% macro _rank_repeats(run, layout, suspects) %}
    {% set repeating = 'select * from ' ~ dedup_merge._repeated_keys(layout.key, suspects.rows) %}
    {% set keys = dedup_merge._scratch(run, 'repeated', repeating) %}
    {% set counting = 'select coalesce(sum(copies), 0) as copies from ' ~ keys %}
    {% set copies = dedup_merge._figures(run, 'count copies', counting).copies %}
    {% if not copies %}
        {{ return(dedup_merge._sole_winners(run, layout, suspects)) }}
    {% endif %}

    {% set repeated = dedup_merge._rows_with_keys('copies', suspects.match, suspects.rows, keys) %}
    {% set single = dedup_merge._rows_without_keys('single', suspects.match, suspects.rows, keys) %}
    {% set ranked = dedup_merge._scratch(run, 'ranked', dedup_merge._winners_sql(run, layout, suspects, repeated)) %}
    {% set select %}
        {{ dedup_merge._sole_winners_sql(layout, single) }}
        union all
        select * from {{ ranked }}
    {% endset %}
    {{ return(dedup_merge._winners_of(run, select, ranked, suspects.size - copies)) }}
{% endmacro %}


{#- Expiry reads the winners twice, so for that they are stored. -#}
{% macro _winners_of(run, select, ranked=none, unranked=none) %}
    {% set rows = dedup_merge._scratch(run, 'winners', select) if run.expire_when
        else dedup_merge._cte('winners', select) %}
    {{ return(dedup_merge._new_winners(rows=rows, ranked=ranked, unranked=unranked)) }}
{% endmacro %}
