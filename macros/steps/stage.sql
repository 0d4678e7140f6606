{#- Evaluates the model's SELECT. Returns the run, which now knows what a follower has touched, and what is staged. -#}
{% macro _stage(run) %}
    {% if model.language == 'python' %}
        {{ return((run, dedup_merge._staged_by_python(run))) }}
    {% endif %}
    {% do dedup_merge._enter(run, 'stage') %}
    {% do dedup_merge._announce(run, 'reading the batch') %}
    {% do dedup_merge._execute(run, 'sql_header', config.get('sql_header') or []) %}
    {% set run = dict(run, sql=dedup_merge._with_watermarks_read(run, sql) if 'watermark of ' in sql else sql) %}
    {{ return(dedup_merge._follow(run) if run.settings.follow else (run, dedup_merge._stage_everything(run))) }}
{% endmacro %}


{#- The `stream` route leaves the rows to the sift, and stages only the columns. -#}
{% macro _stage_everything(run) %}
    {% set is_filled = not dedup_merge._may_stream(run) %}
    {% set select = dedup_merge._verbatim(run.sql.lstrip()) if is_filled
        else dedup_merge._model_sql(run.sql) ~ ' with no data' %}
    {% set staged = dedup_merge._new_staged(dedup_merge._scratch(run, 'staged', select), is_filled) %}
    {% do dedup_merge._seam('_begin_planning')(run) %}
    {{ return(staged) }}
{% endmacro %}
