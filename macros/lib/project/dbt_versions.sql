{#- What dbt 1 and dbt v2 give a macro in different ways. -#}


{% macro _is_dbt_v2() %}
    {{ return(not dbt_version.startswith('1.')) }}
{% endmacro %}


{#- The project's `nodes` and `macros`. dbt v2 shows no macro, and no node while it parses. -#}
{% macro _manifest() %}
    {{ return({'nodes': graph.nodes or {}, 'macros': {}} if dedup_merge._is_dbt_v2() else builtins.ref.manifest) }}
{% endmacro %}


{#- Whether the command has one of these options, such as `defer-state`. dbt v2 leaves some out of its arguments. -#}
{% macro _was_given(options) %}
    {% set is_v2 = dedup_merge._is_dbt_v2() %}
    {% for option in options %}
        {% set name = option.replace('-', '_') %}
        {% if invocation_args_dict.get(name) or is_v2 and (
            modules.re.search(' --' ~ option ~ '[ =]', invocation_args_dict.invocation_command)
            or env_var('DBT_' ~ name | upper, '') or env_var('DBT_ENGINE_' ~ name | upper, '')
        ) %}
            {{ return(true) }}
        {% endif %}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}


{#- A relation that is quoted `like` another, or else as the project says. dbt v2 has only the project's way. -#}
{% macro _relation(database, schema, identifier, type=none, like=none) %}
    {% if dedup_merge._is_dbt_v2() %}
        {{ return(api.Relation.create(database, schema, identifier, type)) }}
    {% endif %}
    {% set quoting = like.quote_policy.to_dict() if like else adapter.config.quoting %}
    {{ return(api.Relation.create(database, schema, identifier, type, quote_policy=quoting)) }}
{% endmacro %}


{#- The SQL of a node's hooks. dbt v2 leaves them as they were typed. -#}
{% macro _hooks_of(node) %}
    {% set texts = [] %}
    {% for name in ['pre-hook', 'pre_hook', 'post-hook', 'post_hook'] %}
        {% set given = node.config.get(name) or [] %}
        {% for hook in ([given] if given is string or given is mapping else given) %}
            {% set parsed = fromjson(hook) if hook is string and hook.strip().startswith('{"') else hook %}
            {% do texts.append(parsed if parsed is string else parsed.sql) %}
        {% endfor %}
    {% endfor %}
    {{ return(texts) }}
{% endmacro %}
