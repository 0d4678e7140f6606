{#- The session settings that a run makes. One that the profile, a pre-hook or sql_header names is left to the user. -#}

{#- The table may be larger than any one worker's memory, so no join may broadcast. -#}
{% macro trino___begin_planning(run) %}
    {% do dedup_merge._trino_set(run, 'join_distribution_type', 'PARTITIONED') %}
{% endmacro %}


{#- By default Iceberg lists the table's files without waiting to learn the scopes. -#}
{% macro trino___expect_scopes(run) %}
    {% do dedup_merge._trino_set(run, 'dynamic_filtering_wait_timeout', '1m', dedup_merge._quote(run.target.database) ~ '.') %}
{% endmacro %}


{% macro trino___end_planning(run) %}
    {% for name in run.pop('session_settings', []) %}
        {% do dedup_merge._execute('reset session ' ~ name) %}
    {% endfor %}
{% endmacro %}


{% macro _trino_set(run, name, value, catalog='') %}
    {% set users_own = (adapter.config.credentials.session_properties or {}) | list
        + (pre_hooks or []) | map(attribute='sql') | list + [run.settings.config.get('sql_header') or ''] %}
    {% if name not in users_own | join(' ') | lower %}
        {% do dedup_merge._execute('set session ' ~ catalog ~ name ~ ' = ' ~ dedup_merge._literal(value)) %}
        {% do run.setdefault('session_settings', []).append(catalog ~ name) %}
    {% endif %}
{% endmacro %}
