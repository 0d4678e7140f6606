{#- The session settings that a run makes. One that the profile, a pre-hook or sql_header names is the user's. -#}


{#- The table may be larger than any one worker's memory, so no join may broadcast. Trino sees that for itself in a
    plain join on the key, and each setting costs two statements. -#}
{% macro trino___begin_planning(run) %}
    {% if not dedup_merge._joins_only_by_key(run) %}
        {% do dedup_merge._trino_set(run, 'join_distribution_type', 'PARTITIONED') %}
    {% endif %}
{% endmacro %}


{#- By default Iceberg lists the table's files without waiting to learn the scopes. -#}
{% macro trino___expect_join(run, kind) %}
    {% do dedup_merge._trino_set(run, 'join_distribution_type', 'PARTITIONED') %}
    {% if kind == 'scopes' %}
        {% set catalog = dedup_merge._quote(run.target.database) ~ '.' %}
        {% do dedup_merge._trino_set(run, 'dynamic_filtering_wait_timeout', '1m', catalog) %}
    {% endif %}
{% endmacro %}


{% macro trino___end_planning(run) %}
    {% for name in run.session.to_reset %}
        {% do dedup_merge._execute(run, 'session setting', 'reset session ' ~ name) %}
    {% endfor %}
    {% do run.session.to_reset.clear() %}
{% endmacro %}


{% macro _trino_set(run, name, value, catalog='') %}
    {% set in_profile = (adapter.config.credentials.session_properties or {}) | list %}
    {% set in_sql = (pre_hooks or []) | map(attribute='sql') | list + [run.settings.config.get('sql_header') or ''] %}
    {% if name not in (in_profile + in_sql) | join(' ') | lower and catalog ~ name not in run.session.to_reset %}
        {% set statement = 'set session ' ~ catalog ~ name ~ ' = ' ~ dedup_merge._literal(value) %}
        {% do dedup_merge._execute(run, 'session setting', statement) %}
        {% do run.session.to_reset.append(catalog ~ name) %}
    {% endif %}
{% endmacro %}


{% macro trino___zone_sql() %}
    {{ return('current_timezone()') }}
{% endmacro %}
