{#- The `kind` of a nested type (array, map or struct) and the `types` inside it. A struct's have `names`. -#}
{% macro _type_parts(type) %}
    {% set listed = dedup_merge._fullmatch('(?s)(.*)\\[\\d*\\]', type) %}
    {% set word, _, inner = type.partition('(') %}
    {% set kind = {'array': 'array', 'map': 'map', 'row': 'struct', 'struct': 'struct'}.get(word | lower) %}
    {% if listed or not kind %}
        {{ return({'kind': 'array' if listed else none, 'names': [], 'types': [listed.group(1)] if listed else []}) }}
    {% endif %}
    {% set names, types = [], [] %}
    {% for entry in dedup_merge._split_names(inner[:-1]) %}
        {% set named = kind == 'struct' and dedup_merge._fullmatch('(?s)((?:"[^"]*"|`[^`]*`)+|\\S+) (.*)', entry) %}
        {% do names.append(dedup_merge._unquoted(named.group(1)) if named else '') %}
        {% do types.append(named.group(2) if named else entry) %}
    {% endfor %}
    {{ return({'kind': kind, 'names': names, 'types': types}) }}
{% endmacro %}


{#- A type of the same kind as `like`, around other parts. -#}
{% macro _nested_type(like, types, names) %}
    {% if like.endswith(']') %}
        {{ return(types[0] ~ '[' ~ like.rpartition('[')[2]) }}
    {% endif %}
    {% set entries = [] %}
    {% for name, type in zip(names, types) %}
        {% do entries.append(dedup_merge._quote(name) ~ ' ' ~ type if name else type) %}
    {% endfor %}
    {{ return(like.partition('(')[0] ~ '(' ~ (entries | join(', ')) ~ ')') }}
{% endmacro %}


{#- Where `parts` has its counterpart to the part at `position` of `others`: by name in a struct. None if nowhere. -#}
{% macro _part_position(parts, others, position) %}
    {% if parts.kind != 'struct' %}
        {{ return(position) }}
    {% endif %}
    {% set names, name = parts.names | map('lower') | list, others.names[position] | lower %}
    {{ return(names.index(name) if name in names else none) }}
{% endmacro %}


{#- The kept type with the fields that the sent one adds, at any depth, and each part widened. -#}
{% macro _merged_type(kept, sent, dialect) %}
    {% set mine, theirs = dedup_merge._type_parts(kept), dedup_merge._type_parts(sent) %}
    {% if not mine.kind or mine.kind != theirs.kind %}
        {{ return(dedup_merge._wider_type(kept, sent, dialect)) }}
    {% endif %}
    {% set names, types = mine.names | list, mine.types | list %}
    {% for type in theirs.types %}
        {% set position = dedup_merge._part_position(mine, theirs, loop.index0) %}
        {% if position is none %}
            {% do names.append(theirs.names[loop.index0]) %}
            {% do types.append(type) %}
        {% else %}
            {% do types.insert(position, dedup_merge._merged_type(types.pop(position), type, dialect)) %}
        {% endif %}
    {% endfor %}
    {{ return(kept if types == mine.types else dedup_merge._nested_type(kept, types, names)) }}
{% endmacro %}
