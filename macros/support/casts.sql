{#- A cast keeps a value or is not made. -#}

{#- Without a `source` type the value is known to be NULL, which needs no cast between the two to exist. -#}
{% macro _converted_sql(value, source, type) %}
    {{ return(dedup_merge._seam('_cast_sql')(value, source, type, 'cast') if source else 'cast(null as ' ~ type ~ ')') }}
{% endmacro %}


{#- The values that a cast would change or fail on, as a relation with their text in `sent`.
    `value` is an expression over `rows`, which are called `staged`. `source` and `target` have a `type` and its `base`. -#}
{% macro _altered_values(run, rows, value, source, target, is_key=false) %}
    {% set values = '(select ' ~ value ~ ' as sent from ' ~ rows ~ ' as staged where ' ~ value ~ ' is distinct from null)' %}
    {% set alters = dedup_merge._alters_sql(run.dialect, 'candidate.sent', source.base, target.type, target.base) %}
    {% if is_key and dedup_merge._type_family(target.base) == 'text' %}
        {% set alters = alters ~ ' or ' ~ dedup_merge._is_guessed_number_sql('candidate.sent', source.base) %}
    {% endif %}
    {% set shown = dedup_merge._shown_sql([dict(source, slot='sent')], 'candidate')[0] %}
    {{ return(dedup_merge._seam('_failing_values')(run, values, alters, shown)) }}
{% endmacro %}


{#- A reader that took the key 101 for a number would make a twin of it, '101.0'. -#}
{% macro _is_guessed_number_sql(value, type) %}
    {% set family = dedup_merge._type_family(type) %}
    {% if family == 'decimal' %}
        {{ return(dedup_merge._seam('_matches_sql')('cast(' ~ value ~ ' as varchar)', '[.]0*$')) }}
    {% endif %}
    {{ return('true' if family == 'float' else 'false') }}
{% endmacro %}


{#- True where a value that is not NULL does not survive the cast. Most must come back from it as they went. -#}
{% macro _alters_sql(dialect, value, source, type, base=none, depth=0) %}
    {% set cast = dedup_merge._seam('_cast_sql') %}
    {% set stored = cast(value, source, type, dialect.try_cast) %}
    {% set is_text = dedup_merge._type_family(source) == 'text' %}
    {% set misread = dedup_merge._misread_sql(dialect, value, stored, base or type, depth) if is_text else none %}
    {% set comparable = dedup_merge._seam('_comparable_sql') %}
    {% set typed = {'type': source, 'family': dedup_merge._type_family(source)} %}
    {% set returned = comparable(typed, cast(stored, type, source, dialect.try_cast)) ~ ' is distinct from ' ~ comparable(typed, value) %}
    {% set is_rounded = typed.family in ['integer', 'decimal'] and dedup_merge._type_family(base or type) == 'float' %}
    {% set checks = [stored ~ ' is not distinct from null', misread or returned]
        + ([dedup_merge._digits_differ_sql(value, stored, base or type)] if is_rounded else []) %}
    {{ return('(' ~ (checks | join(' or ')) ~ ')') }}
{% endmacro %}


{#- Text has many spellings of one value. Returns the check that allows for those of this type, or none where
    only the type's own spelling will do: '007' is not the integer 7. -#}
{% macro _misread_sql(dialect, text, stored, type, depth) %}
    {% set family = dedup_merge._type_family(type) %}
    {% set name = type | lower %}
    {% if family in ['decimal', 'float'] or name == 'money' %}
        {#- Trino would read '5d' as 5. -#}
        {{ return(dedup_merge._digits_differ_sql(text, stored, type) ~ ' or ' ~ dedup_merge._seam('_matches_sql')(text, '[0-9.][dDfF]')) }}
    {% elif family in ['date', 'timestamp', 'timestamptz'] %}
        {{ return(dedup_merge._misread_moment_sql(dialect, text, stored, type)) }}
    {% elif modules.re.fullmatch('time(\\(\\d+\\))?( without time zone)?', name) %}
        {% set digits = modules.re.findall('\\d+', name) | first | default(6) %}
        {{ return('not ' ~ dedup_merge._seam('_matches_sql')(text, '^ *' ~ dedup_merge._iso_time_pattern(digits) ~ ' *$')) }}
    {% elif name == 'interval' %}
        {{ return(dedup_merge._seam('_matches_sql')(text, '[.][0-9]{6}0*[1-9]')) }}
    {% elif family == 'nested' %}
        {{ return(dedup_merge._seam('_misread_parts_sql')(dialect, text, type, depth)) }}
    {% endif %}
    {% set reads_exactly = name in ['boolean', 'uuid', 'json', 'jsonb', 'xml', 'blob', 'bytea', 'varbinary', 'inet', 'cidr', 'macaddr',
        'int4range', 'int8range', 'numrange'] %}
    {{ return('false' if reads_exactly else none) }}
{% endmacro %}


{#- Rounding changes a number's significant digits, whatever its notation. -#}
{% macro _digits_differ_sql(sent, stored, type) %}
    {% set without = dedup_merge._seam('_without_matches_sql') %}
    {% set digits = [] %}
    {% for text in ['cast(' ~ sent ~ ' as varchar)', dedup_merge._seam('_text_sql')({'type': type}, stored)] %}
        {% do digits.append(without(without(text, '[eE].*|[^0-9]'), '^0+|0+$')) %}
    {% endfor %}
    {{ return(digits | join(' <> ')) }}
{% endmacro %}


{% macro _iso_time_pattern(digits) %}
    {{ return('[0-9]{2}:[0-9]{2}(:[0-5][0-9]([.][0-9]{0,' ~ digits ~ '}0*)?)?') }}
{% endmacro %}


{#- Any form but ISO is read by a setting or a guess. An offset may be dropped only where it is the session's own. -#}
{% macro _misread_moment_sql(dialect, text, stored, type) %}
    {% set matches, cast = dedup_merge._seam('_matches_sql'), dedup_merge._seam('_cast_sql') %}
    {% set capacity = dedup_merge._capacity(type) %}
    {% set time = '00:00(:00([.]0*)?)?' if capacity.family == 'date' else dedup_merge._iso_time_pattern(capacity.size) %}
    {% set zone = ' ?(Z|UTC|[-+][0-9]{2}(:?[0-9]{2}){0,2}|[A-Za-z]+/[-+/A-Za-z0-9_]+)' %}
    {% set pattern = '^ *(-?infinity|([0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]{8})([T ]' ~ time ~ '(' ~ zone ~ ')?)?) *$' %}
    {% if capacity.family == 'timestamptz' %}
        {{ return('not ' ~ matches(text, pattern)) }}
    {% endif %}
    {% set moved = cast(stored, type, dialect.timestamptz, dialect.try_cast)
        ~ ' is distinct from ' ~ cast(text, 'varchar', dialect.timestamptz, dialect.try_cast) %}
    {{ return('not ' ~ matches(text, pattern) ~ ' or ' ~ matches(text, ':[0-9.]+' ~ zone ~ ' *$') ~ ' and ' ~ moved) }}
{% endmacro %}


{% macro _has_values(table, column) %}
    {{ return(dedup_merge._count('(select 1 as found from ' ~ table ~ ' where ' ~ column.quoted ~ ' is distinct from null limit 1)') > 0) }}
{% endmacro %}


{% macro _values_fit(run, table, column, type) %}
    {{ return(dedup_merge._keeps_every_value(type, column.type) or not dedup_merge._count(
        dedup_merge._altered_values(run, table, 'staged.' ~ column.quoted, column, {'type': type, 'base': type})
    )) }}
{% endmacro %}


{#- A stored value of a column that changes its type, in the new type. -#}
{% macro _retyped_sql(column, value) %}
    {{ return(dedup_merge._converted_sql(value, none if column.held_only_null else column.old_type, column.type)) }}
{% endmacro %}
