{#- A part of `read batch`: the rows of erased keys are stale. They still date their extract, so that an older one
    does not take its place, but a scope that has no other rows is not remembered. -#}
{% macro _without_erased_keys(run, layout, batch) %}
    {% set is_erased = dedup_merge._is_erased_sql(run, layout) %}
    {% set finding = dedup_merge._keys_of('erased', layout.key, batch.passed_over or batch.rows, is_erased) %}
    {% set keys = dedup_merge._scratch(run, 'erased', 'select * from ' ~ finding) %}
    {% if not dedup_merge._has_rows(run, 'look for erased keys', keys) %}
        {{ return(batch) }}
    {% endif %}
    {% set match = dedup_merge._new_match(layout.key, batch.nullable) %}
    {% set rows = dedup_merge._rows_without_keys('unerased', match, batch.rows, keys) %}
    {% set size = dedup_merge._count(run, 'other rows', rows) %}
    {% set may_stack = batch.passed_over and size %}
    {{ return(dict(
        batch,
        rows=rows,
        size=size,
        stale_rows=batch.stale_rows + batch.size - size,
        erased=keys,
        passed_over=dedup_merge._rows_without_keys('unerased', match, batch.passed_over, keys) if may_stack else none,
        new_extracts=batch.new_extracts and dedup_merge._extracts_with_rows(run, layout, batch.new_extracts, rows)
    )) }}
{% endmacro %}


{% macro _extracts_with_rows(run, layout, extracts, rows) %}
    {% if not layout.scope %}
        {{ return(extracts) }}
    {% endif %}
    {% set scopes = dedup_merge._keys_of('brought_scopes', layout.scope, rows) %}
    {% set left = dedup_merge._rows_with_keys('left', dedup_merge._new_match(layout.scope), extracts, scopes) %}
    {{ return(left if dedup_merge._has_rows(run, 'look for an extract', left) else none) }}
{% endmacro %}
