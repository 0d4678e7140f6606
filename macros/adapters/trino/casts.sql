{% macro trino___without_matches_sql(text, pattern) %}
    {{ return('regexp_replace(' ~ text ~ ', ' ~ dedup_merge._literal(pattern) ~ ')') }}
{% endmacro %}


{#- Between types that Trino has no cast for, the result is NULL. Its own casts know no T in an ISO time. -#}
{% macro trino___cast_sql(value, source, type, function, depth=0) %}
    {% set sent, wanted = dedup_merge._type_parts(source), dedup_merge._type_parts(type) %}
    {% if sent.kind and sent.kind == wanted.kind %}
        {{ return(dedup_merge._cast(dedup_merge._trino_cast_parts_sql(value, sent, wanted, function, depth), type)) }}
    {% elif sent.kind or wanted.kind or not dedup_merge._trino_has_cast(source, type) %}
        {{ return(dedup_merge._cast('null', type)) }}
    {% elif source.startswith('varchar') and type == 'date' %}
        {{ return(function ~ '(substr(trim(' ~ value ~ '), 1, 10) as date)') }}
    {% elif source.startswith('varchar') and type.startswith('timestamp') %}
        {{ return(function ~ '(regexp_replace(trim(' ~ value ~ "), '(?<=[0-9])T', ' ') as " ~ type ~ ')') }}
    {% endif %}
    {{ return(dedup_merge.default___cast_sql(value, source, type, function)) }}
{% endmacro %}


{% macro _trino_has_cast(source, type) %}
    {% set kind_of = {
        'integer': 'number', 'decimal': 'number', 'float': 'number', 'boolean': 'number',
        'date': 'moment', 'timestamp': 'moment', 'timestamptz': 'moment', 'text': 'text'
    } %}
    {% set sent = kind_of.get(dedup_merge._type_family(source), source.partition('(')[0]) %}
    {% set wanted = kind_of.get(dedup_merge._type_family(type), type.partition('(')[0]) %}
    {{ return(sent in [wanted, 'text'] or wanted == 'text' and source != 'varbinary') }}
{% endmacro %}


{#- Trino would pair the fields of two rows by position, so they are picked by name. -#}
{% macro _trino_cast_parts_sql(value, sent, wanted, function, depth) %}
    {% set cast, name = dedup_merge.trino___cast_sql, 'part_' ~ depth ~ '_' %}
    {% set parts = [] %}
    {% for type in wanted.types %}
        {% set position = dedup_merge._part_position(sent, wanted, loop.index0) %}
        {% if position is none %}
            {% do parts.append('null') %}
        {% else %}
            {% set part = value ~ '[' ~ (position + 1) ~ ']' if sent.kind == 'struct' else name ~ position %}
            {% do parts.append(cast(part, sent.types[position], type, function, depth + 1)) %}
        {% endif %}
    {% endfor %}
    {% if sent.kind == 'struct' %}
        {{ return('if(' ~ value ~ ' is not null, row(' ~ (parts | join(', ')) ~ '))') }}
    {% elif sent.kind == 'array' %}
        {{ return('transform(' ~ value ~ ', ' ~ name ~ '0 -> ' ~ parts[0] ~ ')') }}
    {% endif %}
    {% set entry = dedup_merge._fill('({0}0, {0}1)', name) %}
    {% set converting = 'transform_values(transform_keys({0}, {1} -> {2}), {1} -> {3})' %}
    {% set converted = dedup_merge._fill(converting, value, entry, *parts) %}
    {{ return(converted if function == 'cast' else 'try(' ~ converted ~ ')') }}
{% endmacro %}


{#- Iceberg rounds a time to the digits that its format has, without a word. -#}
{% macro trino___storage_losses(run, staged, layout) %}
    {% set timed, is_fine = [], '\\btime(stamp)?\\((1\\d|[7-9])\\)' %}
    {% if run.session.sent_types and not modules.re.search(is_fine, run.session.sent_types) %}
        {{ return([]) }}
    {% endif %}
    {% for column in (layout.sent + layout.unstored) | map(attribute='source')
        if modules.re.search('\\btime(stamp)?\\(', column.type) %}
        {% do timed.append(column) %}
    {% endfor %}
    {% set select %}
        select {{ dedup_merge._list(timed, 'typeof(arbitrary({quoted})) as {slot}') }}
        from {{ dedup_merge._model_sql(run.sql) }} as staged
        where false
    {% endset %}
    {% set own_types = dedup_merge._query(run, 'read the time types', select)[0] if timed else [] %}
    {% set findings = [] %}
    {% for column, type in zip(timed, own_types) if type != column.type and modules.re.search(is_fine, type) %}
        {% set source, value = dict(column, type=type, base=type), 'staged.' ~ column.quoted %}
        {% set altered = dedup_merge._altered_values(run, dedup_merge._model_sql(run.sql), value, source, column) %}
        {% do findings.extend(dedup_merge._cast_findings(run, dict(column, source=source), altered, [
            'Iceberg keeps no finer time here. Carry the further digits in a column of their own, '
                ~ 'or round the time in the model and lose them.'
        ])) %}
    {% endfor %}
    {{ return(findings) }}
{% endmacro %}
