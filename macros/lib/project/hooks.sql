{#- What a model's hooks may do, as far as their text tells. -#}


{#- Whether the Jinja in a hook's text calls anything but var() and env_var(). -#}
{% macro _calls_macros(text) %}
    {% set tags = modules.re.findall('(?s)[{][{%].*?[%}][}]', text) | join %}
    {{ return('(' in modules.re.sub('\\b(env_)?var\\s*[(]', '', tags)) }}
{% endmacro %}


{% macro _is_setting(text) %}
    {{ return(dedup_merge._fullmatch('(?i)\\s*set\\s[^;]*;?\\s*', text) is not none) }}
{% endmacro %}


{#- The macros that a hook of this model names, and all that they call in turn. -#}
{% macro _macros_of_hook(node, text) %}
    {% set named = [] %}
    {% for id in node.depends_on.macros if id.rpartition('.')[2] in text %}
        {% do named.append(id) %}
    {% endfor %}
    {{ return(dedup_merge._macros_reached(named)) }}
{% endmacro %}


{#- A hook's text together with that of those macros. Where they cannot be read, the worst is assumed. -#}
{% macro _sources_of_hook(node, text) %}
    {% if dedup_merge._is_dbt_v2() and dedup_merge._calls_macros(text) %}
        {{ return(text ~ '\n; delete from this; commit') }}
    {% endif %}
    {{ return(text ~ '\n;' ~ dedup_merge._macros_of_hook(node, text) | map(attribute='macro_sql') | join(';')) }}
{% endmacro %}


{#- False only if each statement, in any branch of these hooks and of their macros, is of a kind that writes no row. -#}
{% macro _may_write_rows(node, hooks) %}
    {% set text = hooks | join('\n;') %}
    {% set macros, sources = dedup_merge._macros_of_hook(node, text), dedup_merge._sources_of_hook(node, text) %}
    {% set call = '[{][{]-?\\s*(?:\\w+[.])?(?=\\w)(?:' ~ macros | map(attribute='name') | join('|') ~ ')[(].*?[}][}]' %}
    {% set statements = modules.re.sub('(?s)[{]%.*?%[}]|[{]#.*?#[}]|' ~ call, ';', sources) %}
    {% set harmless = [
        'grant|revoke|comment|set|reset|analyze|vacuum|checkpoint|lock|begin|commit',
        '(create|drop)\\s+(unique\\s+)?(index|policy|statistics)',
        'select(?=[^({]*$)',
        'alter\\s+table\\s+([{][{].*?[}][}]|\\S+)\\s+(add\\s+(constraint|primary|unique|foreign|check)'
            ~ '|drop\\s+constraint|owner|enable|replica|set|execute\\s+(optimize|expire_snapshots))'
    ] %}
    {% set unquoted = dedup_merge._sql_pieces(dedup_merge._without_comments(statements))[::2] | join('quoted') %}
    {% for statement in unquoted.split(';') | map('trim') | select
        if not modules.re.match('(?is)(' ~ harmless | join('|') ~ ')\\b', statement) %}
        {{ return(true) }}
    {% endfor %}
    {{ return(modules.re.search('\\b(run_query|statement|adapter[.]\\w+)\\s*[(]', sources) is not none) }}
{% endmacro %}


{#- Those with these ids, and all that they call in turn, less the package's own. -#}
{% macro _macros_reached(ids) %}
    {% set known, macros = dedup_merge._manifest().macros, [] %}
    {% for id in dedup_merge._reached(ids, dedup_merge._macros_called_by, known)
        if id in known and not id.startswith('macro.dedup_merge.') %}
        {% do macros.append(known[id]) %}
    {% endfor %}
    {{ return(macros) }}
{% endmacro %}


{% macro _macros_called_by(id, known) %}
    {{ return(known[id].depends_on.macros if id in known and not id.startswith('macro.dedup_merge.') else []) }}
{% endmacro %}
