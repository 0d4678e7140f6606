{% macro trino___without_matches_sql(text, pattern) %}
    {{ return('regexp_replace(' ~ text ~ ', ' ~ dedup_merge._literal(pattern) ~ ')') }}
{% endmacro %}


{#- Between types that Trino has no cast for, the result is NULL. Its own casts know no T in an ISO time. -#}
{% macro trino___cast_sql(value, source, type, function, depth=0) %}
    {% set sent, wanted = dedup_merge._type_parts(source), dedup_merge._type_parts(type) %}
    {% if sent.kind and sent.kind == wanted.kind %}
        {{ return('cast(' ~ dedup_merge._trino_cast_parts_sql(value, sent, wanted, function, depth) ~ ' as ' ~ type ~ ')') }}
    {% elif sent.kind or wanted.kind or not dedup_merge._trino_has_cast(source, type) %}
        {{ return('cast(null as ' ~ type ~ ')') }}
    {% elif source.startswith('varchar') and type == 'date' %}
        {{ return(function ~ '(substr(trim(' ~ value ~ '), 1, 10) as date)') }}
    {% elif source.startswith('varchar') and type.startswith('timestamp') %}
        {{ return(function ~ '(regexp_replace(trim(' ~ value ~ "), '(?<=[0-9])T', ' ') as " ~ type ~ ')') }}
    {% endif %}
    {{ return(dedup_merge.default___cast_sql(value, source, type, function)) }}
{% endmacro %}


{% macro _trino_has_cast(source, type) %}
    {% set kinds = [] %}
    {% for name in [source, type] %}
        {% set family = dedup_merge._type_family(name) %}
        {% do kinds.append('number' if family in ['integer', 'decimal', 'float', 'boolean']
            else 'moment' if family in ['date', 'timestamp', 'timestamptz'] else 'text' if family == 'text' else name.partition('(')[0]) %}
    {% endfor %}
    {{ return(kinds[0] in [kinds[1], 'text'] or kinds[1] == 'text' and source != 'varbinary') }}
{% endmacro %}


{#- Trino would pair the fields of two rows by position, so they are picked by name. -#}
{% macro _trino_cast_parts_sql(value, sent, wanted, function, depth) %}
    {% set parts = [] %}
    {% for type in wanted.types %}
        {% set position = dedup_merge._field_position(sent, wanted.names[loop.index0]) if sent.kind == 'struct' else loop.index0 %}
        {% set part = value ~ '[' ~ ((position or 0) + 1) ~ ']' if sent.kind == 'struct' else 'part_' ~ depth ~ '_' ~ position %}
        {% do parts.append('null' if position is none else dedup_merge.trino___cast_sql(part, sent.types[position], type, function, depth + 1)) %}
    {% endfor %}
    {% if sent.kind == 'struct' %}
        {{ return('if(' ~ value ~ ' is not null, row(' ~ (parts | join(', ')) ~ '))') }}
    {% elif sent.kind == 'array' %}
        {{ return('transform(' ~ value ~ ', part_' ~ depth ~ '_0 -> ' ~ parts[0] ~ ')') }}
    {% endif %}
    {% set entry = '(part_{0}_0, part_{0}_1) -> '.format(depth) %}
    {% set converted = 'transform_values(transform_keys(' ~ value ~ ', ' ~ entry ~ parts[0] ~ '), ' ~ entry ~ parts[1] ~ ')' %}
    {{ return(converted if function == 'cast' else 'try(' ~ converted ~ ')') }}
{% endmacro %}


{#- Iceberg rounds a time to the digits that its format has, without a word. -#}
{% macro trino___staging_losses(run, batch) %}
    {% set timed = [] %}
    {% for column in batch if modules.re.search('\\btime(stamp)?\\(', column.type) %}
        {% do timed.append(column) %}
    {% endfor %}
    {% set select = '(\n' ~ sql ~ '\n)' %}
    {% set own_types = dedup_merge._query(
        'select ' ~ dedup_merge._list(timed, 'typeof(arbitrary({quoted})) as {slot}') ~ ' from ' ~ select ~ ' as staged where false'
    )[0] if timed else [] %}
    {% set findings = [] %}
    {% for column, type in zip(timed, own_types) if type != column.type and modules.re.search('\\btime(stamp)?\\((1\\d|[7-9])\\)', type) %}
        {% set source = dict(column, type=type, base=type) %}
        {% set altered = dedup_merge._altered_values(run, select, 'staged.' ~ column.quoted, source, column) %}
        {% do findings.extend(dedup_merge._cast_findings(dict(column, source=source), altered,
            ['Iceberg keeps no finer time here. Carry the further digits in a column of their own, or round the time in the model and lose them.'])) %}
    {% endfor %}
    {{ return(findings) }}
{% endmacro %}
