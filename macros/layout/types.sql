{#- A column is widened where the engine allows it. What is left to cast must not change a value. -#}
{% macro _plan_types(run, contract) %}
    {% if not run.is_fresh %}
        {% do dedup_merge._plan_widening(run, contract) %}
        {% do dedup_merge._adopt_extract_types(run) %}
    {% endif %}
    {% set risky = dedup_merge._risky_casts(run) %}
    {% if risky and run.unstaged %}
        {% do dedup_merge._execute('insert into ' ~ run.staged ~ ' ' ~ run.pop('unstaged')) %}
    {% endif %}
    {% if risky %}
        {% do dedup_merge._check_casts(run, risky) %}
    {% endif %}
{% endmacro %}


{% macro _plan_widening(run, contract) %}
    {% set retyped = [] %}
    {% for column in run.sent if not column.is_new and (contract or column.source.type != column.type) and column.source.type != '"NULL"' %}
        {% set sent = (dedup_merge._counterpart(column, contract) or column.source).type %}
        {% set wider = dedup_merge._wider_type(column.type, sent, run.dialect) %}
        {% if not dedup_merge._type_holds(column.type, sent) and [column.family, dedup_merge._type_family(sent)] != ['text', 'text'] %}
            {% do retyped.append(column.name ~ ' is ' ~ column.type ~ ' in the table and ' ~ sent ~ ' in the batch') %}
        {% endif %}
        {% if wider != column.type %}
            {% do dedup_merge._try_type(run, column, wider, dedup_merge._seam('_widening_obstacle')(run, column, wider)) %}
        {% endif %}
    {% endfor %}
    {% if retyped and run.settings.on_schema_change == 'fail' %}
        {% do dedup_merge._refuse(run, [{
            'problem': 'the types of the batch and the table are out of sync, and on_schema_change is fail.',
            'details': retyped + ['Correct the source, or set on_schema_change to append_new_columns, under which every value is kept or refused.']
        }]) %}
    {% endif %}
{% endmacro %}


{#- Gives the column this type unless something stands in the way, and returns whether it did. -#}
{% macro _try_type(run, column, type, obstacle) %}
    {% set obstacle = obstacle or not column.held_only_null and dedup_merge._stored_values_obstacle(run, column, type) %}
    {% if obstacle %}
        {% do column.update(obstacle=obstacle) %}
    {% else %}
        {% do column.update(old_type=column.old_type or column.type, type=type, base=type, family=dedup_merge._type_family(type), obstacle=none) %}
    {% endif %}
    {{ return(not obstacle) }}
{% endmacro %}


{% macro _stored_values_obstacle(run, column, type) %}
    {% if dedup_merge._keeps_every_value(type, column.old_type or column.type) %}
        {{ return(none) }}
    {% endif %}
    {% for table, held in dedup_merge._places_of(run, column) if not dedup_merge._values_fit(run, table, held, type) %}
        {{ return(table.identifier ~ ' holds values that ' ~ type ~ ' does not') }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{#- Where a column's values are stored: each table, with the column as it is there. -#}
{% macro _places_of(run, column) %}
    {% set type = column.old_type or column.type %}
    {% set places = [(run.target, dict(column, type=type, base=type, family=dedup_merge._type_family(type)))] %}
    {% for suffix, copies in dedup_merge._copies_in_state(run, [column]).items() %}
        {% for held in dedup_merge._state_columns(run, suffix) if held.name in dedup_merge._names(copies) %}
            {% do places.append((dedup_merge._state_relation(run.target, suffix), held)) %}
        {% endfor %}
    {% endfor %}
    {{ return(places) }}
{% endmacro %}


{#- A date or scope that is in the batch only has no column in the table, so the remembered extracts set its type. -#}
{% macro _adopt_extract_types(run) %}
    {% for column in run.passing if dedup_merge._copies_in_state(run, [column]).get('extracts') %}
        {% set held = dedup_merge._places_of(run, column)[1][1] %}
        {% set type = dedup_merge._wider_type(held.type, column.type, run.dialect) %}
        {% do column.update(type=type, base=held.base if type == held.type else type, family=dedup_merge._type_family(type)) %}
    {% endfor %}
{% endmacro %}


{% macro _risky_casts(run) %}
    {% set risky = [] %}
    {% for column in run.sent + run.passing if column.source.type not in [column.type, '"NULL"']
        and not dedup_merge._keeps_every_value(column.type, column.source.type) %}
        {% do risky.append(column) %}
    {% endfor %}
    {{ return(risky) }}
{% endmacro %}


{% macro _check_casts(run, columns) %}
    {% set counts = [] %}
    {% for column in columns %}
        {% do counts.append('count(' ~ dedup_merge._sent_value_sql(column) ~ ') as ' ~ column.slot) %}
    {% endfor %}
    {% set counted = dedup_merge._query('select ' ~ (counts | join(', ')) ~ ' from ' ~ run.staged ~ ' as staged')[0] %}

    {% set findings = [] %}
    {% for column in columns %}
        {% do column.update(brings_only_null=not counted[column.slot]) %}
        {% set altered = counted[column.slot] and dedup_merge._altered_in_batch(run, column, column) %}
        {% if altered and dedup_merge._count(altered) and not dedup_merge._follow_data(run, column) %}
            {% do findings.extend(dedup_merge._cast_findings(column, altered, dedup_merge._cast_advice(run, column))) %}
        {% endif %}
    {% endfor %}
    {% if findings %}
        {% do dedup_merge._refuse(run, findings) %}
    {% endif %}
{% endmacro %}


{% macro _altered_in_batch(run, column, target) %}
    {{ return(dedup_merge._altered_values(run, run.staged, dedup_merge._sent_value_sql(column), column.source, target, column in run.key)) }}
{% endmacro %}


{#- One finding if there are `altered` values, else none. -#}
{% macro _cast_findings(column, altered, advice) %}
    {% set rows = dedup_merge._sample(['sent', 'count(*) over ()'], altered ~ ' as altered', 'sent', 5) %}
    {% set examples = [] %}
    {% for row in rows %}
        {% do examples.append(dedup_merge._show_value(row[0])) %}
    {% endfor %}
    {{ return([{
        'problem': 'the cast of ' ~ column.name ~ ' from ' ~ column.source.type ~ " to the table's " ~ column.type
            ~ ' would change ' ~ dedup_merge._counted(rows[0][1] | int, 'value') ~ '.',
        'details': ['For example: ' ~ (examples | join(', '))] + advice
    }] if rows else []) }}
{% endmacro %}


{% macro _cast_advice(run, column) %}
    {% set sent, stored = dedup_merge._type_family(column.source.base), dedup_merge._type_family(column.base) %}
    {% if column in run.key and stored == 'text' and sent in ['float', 'decimal'] %}
        {{ return(['A number may be spelled otherwise than the key that it was read from. Have the source deliver the column as text.']) }}
    {% endif %}
    {% set advice = ['The column cannot be widened: ' ~ column.obstacle ~ '.'] if column.obstacle else [] %}
    {% if sent == 'text' and stored in ['date', 'timestamp', 'timestamptz'] %}
        {% do advice.append('Text is read as a date or time only in ISO form, such as 2026-03-02 14:30:00. Parse any other form in the model.') %}
    {% endif %}
    {{ return(advice + [
        'If these values do not belong in the batch, as when a file has a title row or a second header, correct the source.',
        'If they do, give the column a type that holds them. A cast to ' ~ column.type ~ ' in the model would lose them.'
    ]) }}
{% endmacro %}
