{#- Two extracts of one source share most of their keys, and two pages of one extract share none.
    `rows` are those of the two newest extracts of each scope, as far as they were not applied before. -#}
{% macro _check_pages(run, layout, rows) %}
    {% set dated = layout.extracted_at %}
    {% set scope = dedup_merge._without(layout.scope, [dated]) %}
    {% set key = dedup_merge._without(layout.key, scope + [dated]) %}
    {% set scope_items = dedup_merge._each(scope, '{slot}, ') | join %}
    {% set by_key %}
        select {{ scope_items }}min({{ dated.slot }}) as earlier, max({{ dated.slot }}) as later
        from {{ rows }}
        group by {{ dedup_merge._list(scope + key) or '()' }}
    {% endset %}
    {% set disjoint %}
        select {{ scope_items }}min(earlier) as earlier, max(later) as later
        from {{ dedup_merge._cte('by_key', by_key) }}
        group by {{ dedup_merge._list(scope) or '()' }}
        having min(earlier) < max(later) and not bool_or(earlier < later)
    {% endset %}
    {% set shown = dedup_merge._shown_sql([dict(dated, slot='earlier'), dict(dated, slot='later')] + scope, 'pair') %}
    {% set pairs = dedup_merge._cte('disjoint', disjoint) ~ ' as pair' %}
    {% for row in dedup_merge._sample(run, shown, pairs, ['later desc'], 1) %}
        {% set place = ' in ' ~ dedup_merge._show_key(scope, row[2:]) if scope else '' %}
        {{ return([dedup_merge._new_finding(
            'the extracts of ' ~ row[0] ~ ' and ' ~ row[1] ~ place
                ~ ' share no key, so they may be pages of one extract. Only the later one is read.',
            ['Give all pages of an extract one value in ' ~ dated.name ~ ', such as the time of its last page.'],
            refuses=false
        )]) }}
    {% endfor %}
    {{ return([]) }}
{% endmacro %}
