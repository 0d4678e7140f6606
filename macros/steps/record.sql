{#- Logs the run as applied, and lets go of the state that no undo can need any more. -#}
{% macro _record(run) %}
    {% if run.keeps_changes and run.is_atomic %}
        {#- Read back, so that defaults and triggers are in the picture. -#}
        {% do dedup_merge._keep_images(run, 'after', dedup_merge._table_rows(run)) %}
    {% endif %}
    {% if run.has_log_row %}
        {% do dedup_merge._close_log_row(run) %}
    {% else %}
        {% do dedup_merge._append_log(run, 'applied') %}
    {% endif %}
    {% do dedup_merge._drop_retired_state(run) %}
    {% if run.changed and 'changes' in run.state or run.groups or 'changes' in run.outdated %}
        {% do dedup_merge._prune_history(run) %}
    {% endif %}
{% endmacro %}
