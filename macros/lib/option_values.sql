{#- Option values as people type them, each to its one clean form. -#}


{% macro _bad_value(subject, option, value, expected, details=[]) %}
    {% set shown = tojson(value, default=value | string) %}
    {% do dedup_merge._fail(subject, option ~ ' must be ' ~ expected ~ ', not ' ~ shown ~ '.', details) %}
{% endmacro %}


{% macro _read_names(subject, option, value) %}
    {% set names = [] if value is none else [value] if value is string else value %}
    {% if names is not sequence or names is mapping or names | reject('string') | list %}
        {% do dedup_merge._bad_value(subject, option, value, 'a name or a list of names') %}
    {% endif %}
    {{ return(names | list) }}
{% endmacro %}


{% macro _read_name(subject, option, value) %}
    {% set names = dedup_merge._read_names(subject, option, value) %}
    {% if names | length != 1 or not dedup_merge._unquoted(names[0]) %}
        {% do dedup_merge._bad_value(subject, option, value, 'one column name') %}
    {% endif %}
    {{ return(names[0]) }}
{% endmacro %}


{% macro _read_choice(subject, option, value, choices) %}
    {% set choice = value if value in choices else dedup_merge._folded(value) %}
    {% if choice not in choices %}
        {% set nearest = dedup_merge._suggest(value, choices)[:1] %}
        {% do dedup_merge._bad_value(subject, option, value, 'one of ' ~ (choices | join(', ')), nearest) %}
    {% endif %}
    {{ return(choice) }}
{% endmacro %}


{% macro _read_boolean(subject, option, value) %}
    {% set text = dedup_merge._folded(value) %}
    {% if text not in ['true', 'yes', 'on', '1', 'false', 'no', 'off', '0'] %}
        {% do dedup_merge._bad_value(subject, option, value, 'true or false') %}
    {% endif %}
    {{ return(text in ['true', 'yes', 'on', '1']) }}
{% endmacro %}


{% macro _read_number(subject, option, value, lowest=none, highest=none, whole=false) %}
    {% set text = dedup_merge._unquoted(value) | trim %}
    {% set is_number = dedup_merge._fullmatch('[-+]?(\\d+(_\\d+)*\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,2})?', text) %}
    {% set number = text.replace('_', '') | float if is_number else 0 %}
    {% if not is_number or whole and number % 1
        or lowest is not none and number < lowest or highest is not none and number > highest %}
        {% set bounds = ' from ' ~ lowest ~ ' to ' ~ highest if highest is not none
            else ' of at least ' ~ lowest if lowest is not none else '' %}
        {% do dedup_merge._bad_value(subject, option, value, ('a whole number' if whole else 'a number') ~ bounds) %}
    {% endif %}
    {{ return(number if number % 1 else text.replace('_', '') | int) }}
{% endmacro %}


{% macro _read_sql(subject, option, value) %}
    {% if value is not string and value is not boolean or not value | string | trim %}
        {% do dedup_merge._bad_value(subject, option, value, 'SQL in a string') %}
    {% endif %}
    {{ return(modules.re.sub(';\\s*$', '', value | string | trim)) }}
{% endmacro %}


{#- A mapping without its null entries. With `keys`, it may have no others. -#}
{% macro _read_mapping(subject, option, value, example, keys=none) %}
    {% if value is not mapping %}
        {% do dedup_merge._bad_value(subject, option, value, 'a mapping such as ' ~ example) %}
    {% endif %}
    {% set entries = {} %}
    {% for key, entry in value.items() if entry is not none %}
        {% set name = dedup_merge._read_choice(subject, 'each key of ' ~ option, key, keys) if keys else key | string %}
        {% do entries.update({name: entry}) %}
    {% endfor %}
    {{ return(entries) }}
{% endmacro %}


{#- Column names with one value each, as text. Spaces and letter case in a value are part of it. -#}
{% macro _read_placeholders(subject, option, value) %}
    {% set placeholders = {} %}
    {% set example = "{biography: '__debezium_unavailable_value'}" %}
    {% for name, given in dedup_merge._read_mapping(subject, option, value, example).items() %}
        {% if given is not string and given is iterable %}
            {% do dedup_merge._bad_value(subject, option ~ '.' ~ name, given, 'one value') %}
        {% endif %}
        {% do placeholders.update({name: given | lower if given is boolean else given | string}) %}
    {% endfor %}
    {{ return(placeholders) }}
{% endmacro %}


{% macro _read_predicates(subject, option, value, example) %}
    {% set checks = {} %}
    {% for name, predicate in dedup_merge._read_mapping(subject, option, value, example).items() %}
        {% do checks.update({name: dedup_merge._read_sql(subject, option ~ '.' ~ name, predicate)}) %}
    {% endfor %}
    {{ return(checks) }}
{% endmacro %}
