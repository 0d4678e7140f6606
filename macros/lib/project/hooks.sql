{#- What a model's hooks may do, as far as their text tells. -#}


{% macro _hooks_of(node) %}
    {{ return((node.config['pre-hook'] + node.config['post-hook']) | map(attribute='sql') | list) }}
{% endmacro %}


{#- The macros that a hook of this model names, and all that they call in turn. -#}
{% macro _macros_of_hook(node, text) %}
    {% set named = [] %}
    {% for id in node.depends_on.macros if id.rpartition('.')[2] in text %}
        {% do named.append(id) %}
    {% endfor %}
    {{ return(dedup_merge._macros_reached(named)) }}
{% endmacro %}


{#- A hook's text together with that of those macros. -#}
{% macro _sources_of_hook(node, text) %}
    {{ return(text ~ '\n;' ~ dedup_merge._macros_of_hook(node, text) | join(';', 'macro_sql')) }}
{% endmacro %}


{#- False only if each statement, in any branch of these hooks and of their macros, is of a kind that writes no row. -#}
{% macro _may_write_rows(node, hooks) %}
    {% set text = hooks | join('\n;') %}
    {% set macros, sources = dedup_merge._macros_of_hook(node, text), dedup_merge._sources_of_hook(node, text) %}
    {% set call = '[{][{]-?\\s*(?:\\w+[.])?(?=\\w)(?:' ~ macros | join('|', 'name') ~ ')[(].*?[}][}]' %}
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


{#- Those with these ids, and all that they call in turn. Only the manifest has macros; `graph` does not. -#}
{% macro _macros_reached(ids) %}
    {% set known, reached = builtins.ref.manifest.macros, ids | list %}
    {% set macros = [] %}
    {% for id in reached if id in known and not id.startswith('macro.dedup_merge.') %}
        {% do macros.append(known[id]) %}
        {% do reached.extend(known[id].depends_on.macros | reject('in', reached) | list) %}
    {% endfor %}
    {{ return(macros) }}
{% endmacro %}
