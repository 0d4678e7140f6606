{% macro _unquoted(typed) %}
    {% set text = typed | string | trim %}
    {% set mark = text[:1] %}
    {% if text | length > 1 and mark in ['"', "'", '`'] and text[-1] == mark %}
        {{ return(text[1:-1].replace(mark * 2, mark)) }}
    {% endif %}
    {{ return(text) }}
{% endmacro %}


{#- The columns that a typed name may mean: an exact match, or else all that differ only in case and spaces. -#}
{% macro _columns_named(typed, columns) %}
    {% for name in [typed, dedup_merge._unquoted(typed)] %}
        {% set exact = columns | selectattr('name', 'equalto', name) | list %}
        {% if exact %}
            {{ return(exact) }}
        {% endif %}
    {% endfor %}
    {{ return(columns | selectattr('folded', 'equalto', dedup_merge._unquoted(typed) | trim | lower) | list) }}
{% endmacro %}


{#- 'a, b' and '[a, b]' as a list. Commas inside quotes or parentheses do not count. -#}
{% macro _split_names(text) %}
    {% set inner = modules.re.sub('(?s)^\\s*\\[(.*)\\]\\s*$', '\\1', text) %}
    {% set state = namespace(depth=0, part='') %}
    {% set parts = [] %}
    {% for token in modules.re.findall('(?s)"[^"]*"|\'[^\']*\'|.', inner) + [','] %}
        {% set state.depth = state.depth + (token in ['(', '[']) - (token in [')', ']']) %}
        {% if token == ',' and state.depth == 0 %}
            {% do parts.append(state.part | trim) %}
            {% set state.part = '' %}
        {% else %}
            {% set state.part = state.part ~ token %}
        {% endif %}
    {% endfor %}
    {{ return(parts | select | list or [text]) }}
{% endmacro %}


{% macro _resolve_columns(subject, option, typed_names, columns, place='the batch') %}
    {% set resolved = [] %}
    {% for typed in typed_names %}
        {% for name in ([typed] if dedup_merge._columns_named(typed, columns) else dedup_merge._split_names(typed)) %}
            {% set matches = dedup_merge._columns_named(name, columns) %}
            {% if not matches %}
                {% do dedup_merge._fail(
                    subject, option ~ " names '" ~ name ~ "', which is not a column of " ~ place ~ '.',
                    dedup_merge._suggest(name, columns | map(attribute='name') | list)
                ) %}
            {% elif matches | length > 1 %}
                {% do dedup_merge._fail(
                    subject, option ~ " names '" ~ name ~ "', which is ambiguous.",
                    ['It could be ' ~ (matches | join(' or ', 'quoted')) ~ '. Spell it exactly.']
                ) %}
            {% elif matches[0] not in resolved %}
                {% do resolved.append(matches[0]) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return(resolved) }}
{% endmacro %}


{% macro _without(columns, unwanted) %}
    {{ return(columns | rejectattr('name', 'in', unwanted | map(attribute='name') | list) | list) }}
{% endmacro %}


{#- The columns whose names occur in a piece of SQL. -#}
{% macro _mentioned(columns, text) %}
    {% set mentioned = [] %}
    {% for column in columns if column.folded in text | lower
        and modules.re.search('(?i)(?<!\\w)' ~ modules.re.escape(column.name) ~ '(?!\\w)', text) %}
        {% do mentioned.append(column) %}
    {% endfor %}
    {{ return(mentioned) }}
{% endmacro %}
