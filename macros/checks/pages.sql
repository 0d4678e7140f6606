{#- Two extracts of one source share most of their keys, and two pages of one extract share none.
    `extracts` has the two newest of each scope, as far as they were not applied before. -#}
{% macro _check_pages(run, extracts) %}
    {% set dated = run.extracted_at.slot %}
    {% set scope = dedup_merge._without(run.scope, [run.extracted_at]) %}
    {% set key = dedup_merge._without(run.key, scope + [run.extracted_at]) %}
    {% set disjoint -%}
        (
            select {{ dedup_merge._each(scope, '{slot}, ') | join }}min(earlier) as earlier, max(later) as later
            from (
                select {{ dedup_merge._each(scope, '{slot}, ') | join }}min({{ dated }}) as earlier, max({{ dated }}) as later
                from {{ dedup_merge._rows_with_keys(run.scope + [run.extracted_at], run.batch, extracts, run.scope) }} as batch
                group by {{ dedup_merge._list(scope + key) or '()' }}
            ) as by_key
            group by {{ dedup_merge._list(scope) or '()' }}
            having min(earlier) < max(later) and not bool_or(earlier < later)
        )
    {%- endset %}
    {% set dates = [dict(run.extracted_at, slot='earlier'), dict(run.extracted_at, slot='later')] %}
    {% for row in dedup_merge._sample(dedup_merge._shown_sql(dates + scope, 'pair'), disjoint ~ ' as pair', 'later desc', 1) %}
        {% do run.warnings.append({
            'problem': 'the extracts of ' ~ row[0] ~ ' and ' ~ row[1] ~ (' in ' ~ dedup_merge._show_key(scope, row[2:]) if scope else '')
                ~ ' share no key, so they may be pages of one extract. Only the later one is read.',
            'details': ['Give all pages of an extract one value in ' ~ run.extracted_at.name ~ ', such as the time of its last page.']
        }) %}
    {% endfor %}
{% endmacro %}
