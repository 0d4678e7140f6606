{#- The date of each applied extract, by scope. -#}

{% macro _extract_columns(run) %}
    {{ return(dedup_merge._numbered('scope', run.scope | sort(attribute='name')) + [dict(run.extracted_at, name='extracted_at', quoted='extracted_at')]) }}
{% endmacro %}


{#- The batch's extracts that are the newest of their scope or the one before it, applied ones counted: `age` 1 and 2. -#}
{% macro _newest_extracts_sql(run) -%}
    {%- set dated = run.extracted_at.slot %}
    {%- set slots = dedup_merge._list((run.scope + [run.extracted_at]) | unique(attribute='slot')) %}
    select {{ slots }}, age, row_count, not is_applied as is_new
    from (
        select dated.*, row_number() over ({{ dedup_merge._partition_by(run.scope) }} order by {{ dated }} desc) as age
        from (
            select {{ slots }}, cast(sum(row_count) as bigint) as row_count, bool_or(is_applied) as is_applied
            from (
                select {{ slots }}, count(*) as row_count, false as is_applied from {{ run.batch }} as batch group by {{ slots }}
                {%- if 'extracts' in run.state and 'extracts' not in run.outdated %}
                union all
                select {{ slots }}, 0, true from (
                    select {{ dedup_merge._kept_values_sql(run, 'extracts', dedup_merge._extract_columns(run)) }}
                    from {{ dedup_merge._state_relation(run.target, 'extracts') }}
                ) as applied
                {%- endif %}
            ) as known
            group by {{ slots }}
        ) as dated
    ) as aged
    where age <= 2 and row_count > 0
{%- endmacro %}


{% macro _remember_extracts(run) %}
    {% do dedup_merge._append_state(run, 'extracts', dedup_merge._bookkeeping(run), dedup_merge._extract_columns(run),
        '(select * from ' ~ run.extracts ~ ' as extracts where is_new)') %}
{% endmacro %}
