{#- The `kind` of a nested type (array, map or struct) and the `types` inside it. A struct's have `names`. -#}
{% macro _type_parts(type) %}
    {% set listed = modules.re.fullmatch('(?s)(.*)\\[\\d*\\]', type) %}
    {% set word, _, inner = type.partition('(') %}
    {% set kind = {'array': 'array', 'map': 'map', 'row': 'struct', 'struct': 'struct'}.get(word | lower) %}
    {% if listed or not kind %}
        {{ return({'kind': 'array', 'types': [listed.group(1)]} if listed else {'kind': none}) }}
    {% endif %}
    {% set parts = {'kind': kind, 'names': [], 'types': []} %}
    {% for entry in dedup_merge._split_names(inner[:-1]) %}
        {% set named = modules.re.fullmatch('(?s)((?:"[^"]*")+|\\S+) (.*)', entry) if kind == 'struct' else none %}
        {% do parts.names.append(dedup_merge._unquoted(named.group(1)) if named else '') %}
        {% do parts.types.append(named.group(2) if named else entry) %}
    {% endfor %}
    {{ return(parts) }}
{% endmacro %}


{#- A type of the same kind as `like`, around other parts. -#}
{% macro _nested_type(like, types, names=[]) %}
    {% if like.endswith(']') %}
        {{ return(types[0] ~ like[like.rindex('['):]) }}
    {% endif %}
    {% set entries = [] %}
    {% for type in types %}
        {% do entries.append(dedup_merge._quote(names[loop.index0]) ~ ' ' ~ type if names[loop.index0] else type) %}
    {% endfor %}
    {{ return(like.partition('(')[0] ~ '(' ~ (entries | join(', ')) ~ ')') }}
{% endmacro %}


{#- Where the struct `parts` has a field of this name, or none. -#}
{% macro _field_position(parts, name) %}
    {% set names = parts.names | map('lower') | list %}
    {{ return(names.index(name | lower) if name | lower in names else none) }}
{% endmacro %}


{#- The stored type with the fields that the sent one adds, at any depth, and each part widened. -#}
{% macro _merged_type(stored, sent, dialect) %}
    {% set mine, theirs = dedup_merge._type_parts(stored), dedup_merge._type_parts(sent) %}
    {% if not mine.kind or mine.kind != theirs.kind %}
        {{ return(dedup_merge._wider_type(stored, sent, dialect)) }}
    {% endif %}
    {% set names, types = mine.names | list, mine.types | list %}
    {% for type in theirs.types %}
        {% set position = dedup_merge._field_position(mine, theirs.names[loop.index0]) if mine.kind == 'struct' else loop.index0 %}
        {% if position is none %}
            {% do names.append(theirs.names[loop.index0]) %}
            {% do types.append(type) %}
        {% else %}
            {% do types.insert(position, dedup_merge._merged_type(types.pop(position), type, dialect)) %}
        {% endif %}
    {% endfor %}
    {{ return(stored if types == mine.types else dedup_merge._nested_type(stored, types, names)) }}
{% endmacro %}
