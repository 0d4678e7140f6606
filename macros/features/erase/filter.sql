{#- The rows of erased keys are stale. They have dated their extract, so that no older one takes its place,
    but a scope that has no other rows is not remembered. -#}
{% macro _without_erased_keys(run, plan) %}
    {% if 'erased' not in run.session.state %}
        {{ return(plan) }}
    {% endif %}
    {% set layout, batch, candidates = plan.layout, plan.batch, plan.candidates %}
    {% set key = dedup_merge._list(layout.key) %}
    {% set finding %}
        select {{ key }}, count(*) as copies, true as found
        from {{ candidates.rows }}
        where {{ dedup_merge._is_erased_sql(run, layout) }}
        group by {{ key }}
    {% endset %}
    {% set keys = dedup_merge._scratch(run, 'erased', finding) %}
    {% set counting = 'select coalesce(sum(copies), 0) as copies from ' ~ keys %}
    {% set count = dedup_merge._figures(run, 'count erased rows', counting).copies %}
    {% if not count %}
        {{ return(plan) }}
    {% endif %}
    {% set extracts = batch.new_extracts and dedup_merge._extracts_of_others(run, layout, batch, keys) %}
    {% set batch = dict(batch, stale_rows=batch.stale_rows + count, new_extracts=extracts) %}
    {{ return(dict(plan, batch=batch, erased_keys=keys, candidates=dict(
        candidates,
        rows=dedup_merge._rows_without_keys('unerased', candidates.match, candidates.rows, keys),
        size=candidates.size and candidates.size - count,
        batch_size=candidates.batch_size - count
    ))) }}
{% endmacro %}


{% macro _extracts_of_others(run, layout, batch, erased) %}
    {% if not layout.scope %}
        {{ return(batch.new_extracts) }}
    {% endif %}
    {% set by_key, by_scope = dedup_merge._new_match(layout.key), dedup_merge._new_match(layout.scope) %}
    {% set rows = dedup_merge._rows_without_keys('unerased', by_key, batch.rows, erased) %}
    {% set scopes = dedup_merge._keys_of('brought_scopes', layout.scope, rows) %}
    {% set left = dedup_merge._rows_with_keys('left', by_scope, batch.new_extracts, scopes) %}
    {{ return(left if dedup_merge._finds_rows(run, 'look for an extract', left) else none) }}
{% endmacro %}


{% macro _describe_erased_keys(run, plan) %}
    {{ return([
        'erased keys, whose rows are stale: ' ~ dedup_merge._count(run, 'keys', plan.erased_keys),
        '  ' ~ dedup_merge._example_keys(run, plan.layout.key, plan.erased_keys)
    ] if plan.erased_keys else []) }}
{% endmacro %}
