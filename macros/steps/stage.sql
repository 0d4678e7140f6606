{#- Evaluates the model's SELECT, once. -#}
{% macro _stage(run) %}
    {% do dedup_merge._announce(run, 'reading the batch') %}
    {% do write(sql) %}
    {% if config.get('sql_header') %}
        {% do dedup_merge._execute(config.get('sql_header')) %}
    {% endif %}
    {#- Where staging means writing to storage, a full extract is left for `narrow` to read, and only its columns are staged. -#}
    {% set settings = run.settings %}
    {% set is_unstaged = not run.dialect.stages_cheaply and run.judges_absence and run.last.get('live_after', -1) >= run.sizes.large_table
        and not (settings.absence_scope or settings.extracted_at or settings.delete_when or settings.expire_when)
        and not (settings.fill_nulls or settings.unsent_values) %}
    {% set batch = '(\n' ~ sql ~ '\n)' %}
    {% do run.update(
        staged=dedup_merge._scratch(run, 'staged', batch ~ ' with no data' if is_unstaged else sql),
        unstaged=batch if is_unstaged else none,
        findings=[],
        warnings=[]
    ) %}
    {% do dedup_merge._seam('_begin_planning')(run) %}
{% endmacro %}
