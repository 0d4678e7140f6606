{% macro _type_family(type) %}
    {% set base = modules.re.sub('\\([-\\d, ]*\\)', '', type | lower) %}
    {% if base.endswith(']') or '(' in base and not base.startswith('enum') %}
        {{ return('nested') }}
    {% endif %}
    {{ return({
        'tinyint': 'integer', 'smallint': 'integer', 'integer': 'integer', 'bigint': 'integer', 'hugeint': 'integer',
        'utinyint': 'integer', 'usmallint': 'integer', 'uinteger': 'integer', 'ubigint': 'integer', 'uhugeint': 'integer',
        'numeric': 'decimal', 'decimal': 'decimal',
        'real': 'float', 'float': 'float', 'double': 'float', 'double precision': 'float',
        'text': 'text', 'varchar': 'text', 'character varying': 'text', 'character': 'text',
        'boolean': 'boolean', 'uuid': 'uuid', 'date': 'date',
        'timestamp': 'timestamp', 'timestamp without time zone': 'timestamp',
        'timestamp_s': 'timestamp', 'timestamp_ms': 'timestamp', 'timestamp_ns': 'timestamp',
        'timestamp with time zone': 'timestamptz'
    }.get(base, 'other')) }}
{% endmacro %}


{#- What a type can hold, as figures that only grow when it is widened. None means no bound. -#}
{% macro _capacity(type) %}
    {% set name = type | lower %}
    {% set family = dedup_merge._type_family(type) %}
    {% set sizes = modules.re.findall('-?\\d+', name) | map('int') | list %}
    {% if family == 'integer' %}
        {% set bits = {'tinyint': 8, 'smallint': 16, 'integer': 32, 'bigint': 64, 'hugeint': 128}[name.lstrip('u')] %}
        {% set highest = 2 ** (bits if name.startswith('u') else bits - 1) - 1 %}
        {{ return({'family': family, 'signed': not name.startswith('u'), 'size': highest, 'digits': highest | string | length, 'scale': 0}) }}
    {% elif family == 'decimal' and sizes %}
        {{ return({'family': family, 'digits': sizes[0] - sizes[1], 'scale': sizes[1]}) }}
    {% elif family == 'float' %}
        {{ return({'family': family, 'size': 53 if name.startswith('double') else 24}) }}
    {% elif family in ['timestamp', 'timestamptz'] %}
        {{ return({'family': family, 'size': sizes[0] if sizes else {'timestamp_s': 0, 'timestamp_ms': 3, 'timestamp_ns': 9}.get(name, 6)}) }}
    {% endif %}
    {{ return({'family': 'padded' if name.startswith('character(') else family, 'size': sizes[0] if sizes else none, 'digits': none}) }}
{% endmacro %}


{#- Whether type `wide` has room for all the digits and letters of type `narrow`. -#}
{% macro _type_holds(wide, narrow) %}
    {% if wide == narrow %}
        {{ return(true) }}
    {% elif wide.endswith('[]') and narrow.endswith('[]') %}
        {{ return(dedup_merge._type_holds(wide[:-2], narrow[:-2])) }}
    {% endif %}
    {% set outer, inner = dedup_merge._capacity(wide), dedup_merge._capacity(narrow) %}
    {% set pair = [outer.family, inner.family] %}
    {% if pair == ['integer', 'integer'] %}
        {{ return(outer.size >= inner.size and outer.signed >= inner.signed) }}
    {% elif pair in [['decimal', 'decimal'], ['decimal', 'integer']] %}
        {{ return(outer.digits is none or inner.digits is not none and outer.digits >= inner.digits and outer.scale >= inner.scale) }}
    {% elif pair == ['float', 'integer'] %}
        {{ return(inner.size <= 2 ** outer.size) }}
    {% elif pair == ['text', 'padded'] or outer.family == inner.family and outer.family in ['text', 'padded', 'float', 'timestamp', 'timestamptz'] %}
        {{ return(outer.size is none or inner.size is not none and outer.size >= inner.size) }}
    {% endif %}
    {{ return(pair == ['timestamp', 'date']) }}
{% endmacro %}


{#- Whether a cast to `wide` needs no check. DuckDB's nanoseconds are finer, but end in the year 2262. -#}
{% macro _keeps_every_value(wide, narrow) %}
    {{ return(wide | lower == narrow | lower or dedup_merge._type_holds(wide | lower, narrow | lower) and 'timestamp_ns' not in wide | lower) }}
{% endmacro %}


{#- The narrowest type that holds both; the stored type where there is none. -#}
{% macro _wider_type(stored, sent, dialect) %}
    {% if dedup_merge._type_holds(stored, sent) %}
        {{ return(stored) }}
    {% elif dedup_merge._type_holds(sent, stored) %}
        {{ return(sent) }}
    {% endif %}
    {% set both = [dedup_merge._capacity(stored), dedup_merge._capacity(sent)] %}
    {% set families = both | map(attribute='family') | list %}
    {% if families == ['integer', 'integer'] %}
        {% for type in ['SMALLINT', 'INTEGER', 'BIGINT', 'HUGEINT'] if dedup_merge._type_holds(type, stored) and dedup_merge._type_holds(type, sent) %}
            {{ return(type) }}
        {% endfor %}
    {% elif not families | reject('in', ['integer', 'decimal']) | list %}
        {% set scale = both | map(attribute='scale') | max %}
        {% set precision = scale + both | map(attribute='digits') | max %}
        {% if precision <= dialect.max_precision %}
            {{ return(dialect.decimal_type ~ '(' ~ precision ~ ',' ~ scale ~ ')') }}
        {% endif %}
    {% endif %}
    {{ return(stored) }}
{% endmacro %}
