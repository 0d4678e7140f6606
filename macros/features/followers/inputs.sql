{#- What can change a rebuild although no log tells of it, in words that can follow "since". -#}


{#- A hook of its own would meet the untouched rows a second time. -#}
{% macro _hook_doubt(run, upstreams) %}
    {% for upstream in upstreams %}
        {% set hooks = dedup_merge._hooks_of(upstream.node) %}
        {% if hooks and dedup_merge._may_write_rows(upstream.node, hooks) %}
            {{ return(upstream.name ~ ' has a hook that may write rows') }}
        {% endif %}
    {% endfor %}
    {% set own_name = '(?i)\\b(this|' ~ modules.re.escape(run.target.identifier) ~ ')\\b' %}
    {% for hook in dedup_merge._hooks_of(model) %}
        {% set sources = dedup_merge._sources_of_hook(model, hook) %}
        {% if modules.re.search(own_name, sources) and dedup_merge._may_write_rows(model, [hook]) %}
            {{ return('the model has a hook that may write its rows') }}
        {% endif %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{#- What a plan may not show, in the SELECT's `code`. A late row can change a history, and no row of the table. -#}
{% macro _unlogged_input(run, code, upstreams) %}
    {#- With one argument, age() counts up to today. -#}
    {% set clock_patterns = [
        '\\b(current_(date|time|timestamp|local\\w+|setting|user|role)|session_user|localtime|localtimestamp)\\b',
        '\\b(now|today|ago|timeofday|(clock|statement|transaction)_timestamp|get_current_\\w+)(?="?\\s*[(])',
        '\\b(getvariable|getenv)(?="?\\s*[(])',
        '\\bage(?=\\s*[(](?!(?:[^(),]|[(][^()]*[)])*,))',
        "'\\s*(now|today|tomorrow|yesterday)[\\s\\d:]*'"
    ] %}
    {% set clock = modules.re.search('(?i)' ~ clock_patterns | join('|'), code) %}
    {% if clock %}
        {{ return('the SELECT reads the clock or the session, with ' ~ clock.group()) }}
    {% endif %}
    {% for upstream in upstreams if dedup_merge._side_name(upstream.run.target) in code %}
        {{ return('the SELECT reads state of ' ~ upstream.name ~ ', which its change log does not cover') }}
    {% endfor %}
    {% set called = [] %}
    {% for name in modules.re.findall('(\\w+)"?\\s*[(]', code | lower) | unique %}
        {% do called.append(dedup_merge._literal(name)) %}
    {% endfor %}
    {% for name in (dedup_merge._seam('_opaque_functions')(run, called | join(', ')) if called else []) %}
        {{ return('the SELECT calls the function ' ~ name ~ ', which could read anything') }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{#- An ephemeral model stands for its own parents. -#}
{% macro _parent_doubt(upstreams) %}
    {% for id in dedup_merge._reached(model.depends_on.nodes, dedup_merge._inlined_parents)
        if id not in upstreams | map(attribute='node.unique_id') and not dedup_merge._is_ephemeral(id) %}
        {% set kind, _, name = id.split('.', 2) %}
        {{ return('the SELECT reads the ' ~ kind ~ ' ' ~ name ~ ', which it does not follow') }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{% macro _inlined_parents(id) %}
    {{ return(dedup_merge._parents_of(id) if dedup_merge._is_ephemeral(id) else []) }}
{% endmacro %}


{% macro _is_ephemeral(id) %}
    {{ return(id in graph.nodes and graph.nodes[id].config.materialized == 'ephemeral') }}
{% endmacro %}
