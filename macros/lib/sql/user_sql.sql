{#- SQL that users write. It always ends its own line, so a trailing comment is harmless.
    An option's SQL sees one relation, `dedup_row`, under the user's own column names. -#}


{% macro _model_sql(text) %}
    {{ return('(\n' ~ dedup_merge._verbatim(text ~ '\n') ~ ')') }}
{% endmacro %}


{% macro _user_sql(option, text) %}
    {% set label = '/* ' ~ modules.re.sub('[^\\w .-]', '_', option) ~ ' */ ' %}
    {{ return('(\n                ' ~ dedup_merge._verbatim(label ~ text) ~ '\n            )') }}
{% endmacro %}


{% macro _as_dedup_row(columns, rows, condition=none) %}
    {% set select %}
        select {{ dedup_merge._list(columns, '{slot} as {quoted}') }}
        from {{ rows }}
        {{ dedup_merge._where(condition) }}
    {% endset %}
    {{ return(dedup_merge._cte('named', select) ~ ' as dedup_row') }}
{% endmacro %}


{#- The `wanted` columns of the `named` rows for which a predicate is true. It stands in a WHERE clause of its own,
    where engines turn its subqueries into joins. -#}
{% macro _rows_where(name, wanted, named, predicate) %}
    {% set select %}
        select {{ dedup_merge._list(wanted, 'dedup_row.{quoted} as {slot}') }}, true as found
        from {{ named }}
        where {{ predicate }}
    {% endset %}
    {{ return(dedup_merge._cte(name, select)) }}
{% endmacro %}


{#- The `rows` with whether an option's predicate is true, as it is if there is none. It sees only the `seen` columns.
    These and the `carried` slots are kept. -#}
{% macro _with_verdict(rows, seen, carried, option, predicate, name='verdict') %}
    {% if not predicate %}
        {{ return(dedup_merge._cte('judged', 'select *, true as ' ~ name ~ ' from ' ~ rows)) }}
    {% endif %}
    {% set columns = dedup_merge._with_hidden(seen, carried) %}
    {% set select %}
        select
            {{ dedup_merge._list(columns, 'dedup_row.{quoted} as {slot}') }},
            case when {{ dedup_merge._user_sql(option, predicate) }} then true else false end as {{ name }}
        from {{ dedup_merge._as_dedup_row(columns, rows) }}
    {% endset %}
    {{ return(dedup_merge._cte('judged', select)) }}
{% endmacro %}


{#- The `seen` columns, and one for each other of the `slots` under a name that no predicate has. -#}
{% macro _with_hidden(seen, slots) %}
    {% set columns = seen | list %}
    {% for slot in slots | unique | reject('in', dedup_merge._each(seen, '{slot}')) %}
        {% do columns.append(dedup_merge._new_column(slot=slot, quoted='dedup_hidden_' ~ slot)) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{#- Takes a query, and returns the database's objection to it or none. It may raise the message `failure` instead. -#}
{% macro default___rejection(run, query, failure) %}
    {% set message = failure ~ "\n  The database's own message is in dbt.log." %}
    {% do try_or_compiler_error(message, dedup_merge._fetch, run, 'try the SQL', query) %}
    {{ return(none) }}
{% endmacro %}


{#- Returns the statement in a form whose failure names these options, if the engine has one. -#}
{% macro default___blaming_sql(run, statement, options) %}
    {{ return(statement) }}
{% endmacro %}


{% macro _execute_user_sql(run, purpose, statement, options) %}
    {% set blaming = options and dedup_merge._seam('_blaming_sql')(run, statement, options | join(' or ')) %}
    {% do dedup_merge._send(run, purpose, blaming or statement) %}
{% endmacro %}


{#- Fails unless a text that the user typed is a value of the column, or of `type` in its stead. -#}
{% macro _assert_value_of(run, text, column, naming, type=none) %}
    {% set operands = '(' ~ dedup_merge._literal(text) ~ ' as ' ~ (type or column.type) ~ ')' %}
    {% set problem = naming ~ ' is ' ~ column.type ~ ', which ' ~ dedup_merge._literal(text) ~ ' is not.' %}
    {% if column.family == 'integer' and not dedup_merge._fullmatch('\\s*[-+]?\\d+\\s*', text)
        or dedup_merge._seam('_rejection')(run, 'select cast' ~ operands, run.name ~ ': ' ~ problem)
        or dedup_merge._query(run, 'try the value', 'select ' ~ run.dialect.try_cast ~ operands ~ ' is null')[0][0] %}
        {% do dedup_merge._fail(run.name, problem) %}
    {% endif %}
{% endmacro %}
