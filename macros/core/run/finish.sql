{#- What dbt does for any table, then the post-hooks and the commit. -#}
{% macro _finish(run, plan) %}
    {% do dedup_merge._enter(run, 'finish') %}
    {% if run.found.apart or run.settings.state_in == 'own_schema' %}
        {% do dedup_merge._move_state(run) %}
    {% endif %}
    {% if run.is_fresh or run.settings.grants or config.get('persist_docs') %}
        {% do dedup_merge._apply_table_configs(run) %}
    {% endif %}
    {% do dedup_merge._run_hooks(run, 'post-hook', post_hooks, inside=true) if post_hooks %}
    {#- After the hooks, which may add a primary key. -#}
    {% if dedup_merge._may_lack_key_index(run, plan) %}
        {% do dedup_merge._seam('_ensure_key_index')(run, plan.layout.key) %}
    {% endif %}
    {#- Any hook may change who can read the model. -#}
    {% set holds_rows = run.session.state != ['runs'] %}
    {% if holds_rows %}
        {% do dedup_merge._restrict_state(run, run.session.state) %}
    {% endif %}
    {% do dedup_merge._commit(run) %}
    {% do dedup_merge._run_hooks(run, 'post-hook', post_hooks, inside=false) if post_hooks %}
    {% if holds_rows and post_hooks | rejectattr('transaction') | list
        and dedup_merge._restrict_state(run, run.session.state) %}
        {% do dedup_merge._commit(run) %}
    {% endif %}
{% endmacro %}


{#- dbt's own statements are noted by a label only. -#}
{% macro _apply_table_configs(run) %}
    {% if run.is_fresh and not run.is_chunked and config.get('indexes') and '' not in run.found.not_owned %}
        {% do dedup_merge._announce(run, 'building indexes') %}
        {% do dedup_merge._note(run, 'indexes') %}
        {% do create_indexes(run.target) %}
    {% endif %}
    {% if run.settings.grants %}
        {% do dedup_merge._note(run, 'grants') %}
        {% do apply_grants(run.target, run.settings.grants, should_revoke=true) %}
    {% endif %}
    {% if config.get('persist_docs') %}
        {% do dedup_merge._note(run, 'persist_docs') %}
        {% do persist_docs(run.target, model) %}
    {% endif %}
{% endmacro %}
