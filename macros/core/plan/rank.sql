{#- One winner per candidate key. -#}
{% macro _rank(run, plan) %}
    {% do dedup_merge._enter(run, 'rank', 'picking winners') %}
    {% set layout, batch, candidates = plan.layout, plan.batch, plan.candidates %}
    {% set may_be_keyless = dedup_merge._may_be_keyless(run, layout, candidates.match.nullable) %}
    {% set findings = dedup_merge._check_null_key(run, layout, batch, candidates) if may_be_keyless else [] %}
    {% set ranking = dedup_merge._choose_ranking(run, batch, candidates) %}
    {% if ranking == 'no rows' %}
        {% set winners = dedup_merge._sole_winners(run, layout, candidates) %}
    {% elif ranking == 'repeated keys' %}
        {% set winners = dedup_merge._rank_repeats(run, layout, candidates) %}
    {% else %}
        {% set select = dedup_merge._winners_sql(run, layout, candidates.rows) %}
        {% set winners = dedup_merge._winners_of(run, select) %}
    {% endif %}
    {{ return(dict(winners, findings=findings)) }}
{% endmacro %}


{% macro _sole_winners(run, layout, candidates) %}
    {% set select = dedup_merge._sole_winners_sql(layout, candidates.rows) %}
    {{ return(dedup_merge._winners_of(run, select, unranked=candidates.size)) }}
{% endmacro %}


{% macro _rank_repeats(run, layout, candidates) %}
    {% set repeating = 'select * from ' ~ dedup_merge._repeated_keys(layout.key, candidates.rows) %}
    {% set keys = dedup_merge._scratch(run, 'repeated', repeating) %}
    {% set counting = 'select coalesce(sum(copies), 0) as copies from ' ~ keys %}
    {% set copies = dedup_merge._figures(run, 'count copies', counting).copies %}
    {% if not copies %}
        {{ return(dedup_merge._sole_winners(run, layout, candidates)) }}
    {% endif %}

    {% set repeated = dedup_merge._rows_with_keys('copies', candidates.match, candidates.rows, keys) %}
    {% set single = dedup_merge._rows_without_keys('single', candidates.match, candidates.rows, keys) %}
    {% set ranked = dedup_merge._scratch(run, 'ranked', dedup_merge._winners_sql(run, layout, repeated)) %}
    {% set select %}
        {{ dedup_merge._sole_winners_sql(layout, single) }}
        union all
        select * from {{ ranked }}
    {% endset %}
    {{ return(dedup_merge._winners_of(run, select, ranked, candidates.size - copies)) }}
{% endmacro %}


{#- Expiry reads the winners twice, so for that they are stored. -#}
{% macro _winners_of(run, select, ranked=none, unranked=none) %}
    {% set rows = dedup_merge._scratch(run, 'winners', select) if run.expire_when
        else dedup_merge._cte('winners', select) %}
    {{ return(dedup_merge._new_winners(rows=rows, ranked=ranked, unranked=unranked)) }}
{% endmacro %}
