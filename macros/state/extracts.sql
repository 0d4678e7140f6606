{#- The date of each applied extract, by scope. -#}

{% macro _extract_columns(layout) %}
    {% if not layout.extracted_at %}
        {{ return([]) }}
    {% endif %}
    {% set dated = dict(layout.extracted_at, name='extracted_at', quoted='extracted_at') %}
    {{ return(dedup_merge._numbered('scope', layout.scope | sort(attribute='name')) + [dated]) }}
{% endmacro %}


{% macro _extracts_are_outdated(run, layout) %}
    {{ return(layout.shape.extracts and layout.shape.extracts != run.past.shape.extracts) }}
{% endmacro %}


{#- The extracts in `rows` that are the newest of their scope or the one before it, applied ones counted:
    `age` 1 and 2. -#}
{% macro _newest_extracts_sql(run, layout, rows) %}
    {% set slots = dedup_merge._list((layout.scope + [layout.extracted_at]) | unique(attribute='slot')) %}
    {% set listing %}
        select {{ slots }}, count(*) as row_count, false as is_applied
        from {{ rows }}
        group by {{ slots }}
        {% if dedup_merge._has_state(run, layout, 'extracts') %}
        union all
        select {{ slots }}, 0, true
        from {{ dedup_merge._applied_extracts(run, layout) }}
        {% endif %}
    {% endset %}
    {% set summing %}
        select
            {{ slots }},
            cast(sum(row_count) as {{ run.dialect.bigint }}) as row_count,
            bool_or(is_applied) as is_applied
        from {{ dedup_merge._cte('known', listing) }}
        group by {{ slots }}
    {% endset %}
    {% set by_scope = dedup_merge._partition_by(layout.scope) %}
    {% set ageing %}
        select dated.*, row_number() over ({{ by_scope }} order by {{ layout.extracted_at.slot }} desc) as age
        from {{ dedup_merge._cte('dated', summing) }} as dated
    {% endset %}
        select {{ slots }}, age, row_count, not is_applied as is_new
        from {{ dedup_merge._cte('aged', ageing) }}
        where age <= 2 and row_count > 0
{% endmacro %}


{% macro _applied_extracts(run, layout) %}
    {% set select %}
        select
            {{ dedup_merge._kept_values_sql(run, 'extracts', dedup_merge._extract_columns(layout)) }}
        from {{ dedup_merge._state(run, 'extracts') }}
    {% endset %}
    {{ return(dedup_merge._cte('applied', select)) }}
{% endmacro %}
