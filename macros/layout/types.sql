{#- A column is widened where the engine allows it. What is left to cast must not change a value. -#}

{% macro _plan_widening(run, contract) %}
    {% set retyped = [] %}
    {% for column in run.columns if column.source and (contract or column.source.type != column.type) and column.source.type != '"NULL"' %}
        {% set sent = (dedup_merge._counterpart(column, contract) or column.source).type %}
        {% set wider = dedup_merge._wider_type(column.type, sent, run.dialect) %}
        {% if not dedup_merge._type_holds(column.type, sent) and [column.family, dedup_merge._type_family(sent)] != ['text', 'text'] %}
            {% do retyped.append(column.name ~ ' is ' ~ column.type ~ ' in the table and ' ~ sent ~ ' in the batch') %}
        {% endif %}
        {% if wider != column.type %}
            {% set obstacle = dedup_merge._seam('_widening_obstacle')(run, column, wider) %}
            {% do column.update({'obstacle': obstacle} if obstacle else
                {'old_type': column.type, 'type': wider, 'family': dedup_merge._type_family(wider)}) %}
        {% endif %}
    {% endfor %}
    {% if retyped and run.settings.on_schema_change == 'fail' %}
        {% do dedup_merge._refuse(run, [{
            'problem': 'the types of the batch and the table are out of sync, and on_schema_change is fail.',
            'details': retyped + ['Cast the column in the model, set on_schema_change to append_new_columns, or run with --full-refresh.']
        }]) %}
    {% endif %}
{% endmacro %}


{% macro _risky_casts(run) %}
    {% set risky = [] %}
    {% for column in run.sent if column.source.type not in [column.type, '"NULL"'] and not dedup_merge._type_holds(column.type, column.source.type) %}
        {% do risky.append(column) %}
    {% endfor %}
    {{ return(risky) }}
{% endmacro %}


{% macro _check_casts(run, columns) %}
    {% set findings = [] %}
    {% for column in columns %}
        {% set cast = 'the cast of ' ~ column.name ~ ' from ' ~ column.source.type ~ " to the table's " ~ column.type %}
        {% set value = dedup_merge._shown_sql([column.source], 'staged', 'quoted')[0] %}
        {% set altered = dedup_merge._scratch(run, 'cast_' ~ loop.index,
            'select ' ~ value ~ ' as sent from ' ~ run.staged ~ ' as staged where ' ~ dedup_merge._cast_alters_sql(run, column), [cast]) %}
        {% set count = dedup_merge._count(altered) %}
        {% if count %}
            {% set examples = [] %}
            {% for row in dedup_merge._sample(['sent'], altered, 'sent', 5) %}
                {% do examples.append(dedup_merge._show_value(row[0])) %}
            {% endfor %}
            {% do findings.append({
                'problem': cast ~ ' would change ' ~ dedup_merge._counted(count, 'value') ~ '.',
                'details': ['For example: ' ~ (examples | join(', '))]
                    + (['The column cannot be widened: ' ~ column.obstacle ~ '.'] if column.obstacle else [])
                    + ['Cast the column in the model, change its type in the table, or run with --full-refresh.']
            }) %}
        {% endif %}
    {% endfor %}
    {% if findings %}
        {% do dedup_merge._refuse(run, findings) %}
    {% endif %}
{% endmacro %}


{#- A value must survive the way back. Text has many spellings of one number or time, so there the
    two sides meet in the widest type of their kind; '007' is still not the integer 7. -#}
{% macro _cast_alters_sql(run, column) %}
    {% set cast, source = run.dialect.try_cast, column.source %}
    {% set sent = 'staged.' ~ source.quoted %}
    {% set stored = cast ~ '(' ~ sent ~ ' as ' ~ column.type ~ ')' %}
    {% set widest = {
        'decimal': run.dialect.widest_decimal, 'float': 'double precision',
        'date': run.dialect.timestamptz, 'timestamp': run.dialect.timestamptz, 'timestamptz': run.dialect.timestamptz
    }.get(column.family) %}
    {% if source.family != 'text' or column.family in ['integer', 'text'] %}
        {% set comparable = dedup_merge._seam('_comparable_sql') %}
        {% set differs = comparable(source, cast ~ '(' ~ stored ~ ' as ' ~ source.type ~ ')') ~ ' is distinct from ' ~ comparable(source, sent) %}
    {% elif widest %}
        {% set differs = cast ~ '(' ~ stored ~ ' as ' ~ widest ~ ') <> ' ~ cast ~ '(' ~ sent ~ ' as ' ~ widest ~ ')' %}
    {% endif %}
    {{ return(sent ~ ' is distinct from null and (' ~ stored ~ ' is not distinct from null or ' ~ (differs or 'false') ~ ')') }}
{% endmacro %}
