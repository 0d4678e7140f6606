{#- Returns what is known of these key columns without a look at the rows, as an index record. -#}
{% macro default___key_index(run, key) %}
    {% set version = run.session.table_version %}
    {{ return(dedup_merge._new_index(is_unique=version and version == run.past.last.table_version)) }}
{% endmacro %}


{#- Indexes these key columns, unless they are. -#}
{% macro default___ensure_key_index(run, key) %}
{% endmacro %}


{#- Drops the index that the package made for a former key. -#}
{% macro default___drop_key_index(run) %}
{% endmacro %}


{#- Drops the indexes ahead of a large write, and returns the statements that make them again.
    None if the engine cannot. -#}
{% macro default___set_indexes_aside(run) %}
    {{ return(none) }}
{% endmacro %}


{#- Returns the findings that stopped the write. -#}
{% macro _write_around_indexes(run, edit) %}
    {% set restoring = dedup_merge._seam('_set_indexes_aside')(run) %}
    {% if restoring is none %}
        {% set problem = 'dedup_rebuild_indexes has no effect on ' ~ run.dialect.name %}
        {% do dedup_merge._say(run.name, problem ~ ', where no index can be set aside during a write.') %}
    {% endif %}
    {% set findings = dedup_merge._write(run, edit) %}
    {% if restoring and not findings %}
        {% do dedup_merge._announce(run, 'rebuilding indexes') %}
        {% do dedup_merge._execute(run, 'rebuild index', restoring) %}
    {% endif %}
    {{ return(findings) }}
{% endmacro %}
