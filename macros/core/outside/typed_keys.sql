{#- Keys as they are typed into an operation's arguments. -#}


{#- YAML has already made 8 of 010, so only the command as it was typed can tell. -#}
{% macro _reject_leading_zeros(subject) %}
    {% set arguments = modules.re.split('--args[ =]', invocation_args_dict.get('invocation_command', ''))[1:] | join %}
    {% set unquoted = modules.re.sub('"[^"]*"|\'[^\']*\'', '', modules.re.split(' --[a-z]', arguments)[0]) %}
    {% set padded = '(?::\\s|[{,]\\s*:|[\\[,]|\\n *- )\\s*([-+]?0[\\dxb_][\\da-fA-F_]*)\\s*(?:[,}\\]\\n]|$)' %}
    {% for number in modules.re.findall(padded, unquoted) %}
        {% do dedup_merge._fail(subject, 'the number ' ~ number ~ ' has a leading zero. Nothing was written.', [
            'YAML reads 010 as 8, which is another key. Leave out the zeros of a number, and put text in quotes.'
        ]) %}
    {% endfor %}
{% endmacro %}


{#- The key's values as text, in the order of its columns. A key of one column may be given bare. -#}
{% macro _read_key(run, columns, key, needs_quotes=false) %}
    {% set example = '{' ~ dedup_merge._list(columns, '{name}: ...') ~ '}' %}
    {% if key is not mapping and (key is none or columns | length > 1 or key is sequence and key is not string) %}
        {% do dedup_merge._bad_value(run.name, 'key', key, 'a mapping such as ' ~ example) %}
    {% endif %}
    {% set given = {} %}
    {% for name, value in (key if key is mapping else {columns[0].name: key}).items() %}
        {% set column = dedup_merge._resolve_columns(run.name, 'key', [name | string], columns, 'unique_key')[0] %}
        {% set is_text = dedup_merge._type_family(column.base) == 'text' %}
        {% if needs_quotes and is_text and value is not none and value is not string %}
            {% do dedup_merge._bad_value(run.name, "the key's " ~ column.name, value, 'text in quotes',
                ['Without them YAML may change it: 007 becomes 7, which is another key.']) %}
        {% endif %}
        {% set text = value | lower if value is boolean else value | string %}
        {% do given.update({column.name: none if value is none else text if is_text else text | trim}) %}
    {% endfor %}
    {% set values = [] %}
    {% for column in columns %}
        {% if column.name not in given %}
            {% set hint = 'Give every part, null for NULL: ' ~ example %}
            {% do dedup_merge._fail(run.name, "key lacks '" ~ column.name ~ "'.", [hint]) %}
        {% endif %}
        {% do values.append(given[column.name]) %}
    {% endfor %}
    {{ return(values) }}
{% endmacro %}


{#- A value is cast to the widest type of its kind: rounded or cut to fit the column, it would find another key. -#}
{% macro _is_key_sql(run, columns, values) %}
    {% set widest = {'text': run.dialect.varchar, 'decimal': run.dialect.widest_decimal} %}
    {% set conditions = [] %}
    {% for column, value in zip(columns, values) %}
        {% set type = widest.get(column.family, column.type) %}
        {% if value is not none and column.family != 'text' %}
            {% do dedup_merge._assert_value_of(run, value, column, "the key's " ~ column.name, type) %}
        {% endif %}
        {% set test = ' is null' if value is none else ' = ' ~ dedup_merge._typed_literal(value, type) %}
        {% do conditions.append(column.slot ~ test) %}
    {% endfor %}
    {{ return(dedup_merge._all(conditions)) }}
{% endmacro %}
