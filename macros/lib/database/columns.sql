{% macro _column(name, type, position, collation=none, generated=none, base=none) %}
    {{ return(dedup_merge._new_column(
        name=name,
        folded=name | trim | lower,
        quoted=dedup_merge._quote(name),
        slot='c' ~ position ~ '_' ~ modules.re.sub('[^a-z0-9_]', '', name | lower)[:24],
        type=type,
        base=base or type,
        family=dedup_merge._type_family(type),
        collation=collation,
        collate=' collate ' ~ collation if collation else '',
        generated=generated
    )) }}
{% endmacro %}


{% macro _describe(run, table) %}
    {{ return(dedup_merge._describe_each(run, [table])[0]) }}
{% endmacro %}


{#- A batch and its table have most columns in common, and a record is cheaper to copy than to make. -#}
{% macro _describe_each(run, tables) %}
    {% set described, made = [], {} %}
    {% for rows in dedup_merge._seam('_described_columns')(run, tables | map('string') | list) %}
        {% set columns = [] %}
        {% for row in rows %}
            {% set facts = (row[0], row[1], loop.index) + row[2:5] %}
            {% if facts not in made %}
                {% do made.update({facts: dedup_merge._column(*facts)}) %}
            {% endif %}
            {% do columns.append(dict(made[facts])) %}
        {% endfor %}
        {% do described.append(columns) %}
    {% endfor %}
    {{ return(described) }}
{% endmacro %}


{#- Takes the names of tables, and returns for each a list with a tuple for each column: its name, its exact type and,
    where the engine has them, its collation, how it is generated, and its base type. -#}
{% macro default___described_columns(run, tables) %}
    {% set described = [] %}
    {% for table in tables %}
        {% set rows = dedup_merge._query(run, 'describe', 'describe ' ~ table) %}
        {% do described.append(zip(rows | map(attribute=0), rows | map(attribute=1)) | list) %}
    {% endfor %}
    {{ return(described) }}
{% endmacro %}


{#- The columns of a relation that a model or test names. None where they cannot be read: a CTE,
    or a table that `dbt compile` meets before it is built. -#}
{% macro _describe_if_built(run, relation) %}
    {% if not execute or relation is string or relation.is_cte or not relation.schema %}
        {{ return([]) }}
    {% endif %}
    {% set built = adapter.get_relation(relation.database, relation.schema, relation.identifier) %}
    {{ return(dedup_merge._describe(run, relation.render()) if built else []) }}
{% endmacro %}


{#- Like _resolve_columns; where the columns are unknown, the names go into SQL as typed. -#}
{% macro _resolve_or_trust(subject, option, value, columns, place) %}
    {% set typed_names = dedup_merge._read_names(subject, option, value) %}
    {% if columns %}
        {{ return(dedup_merge._resolve_columns(subject, option, typed_names, columns, place)) }}
    {% endif %}
    {% set trusted = [] %}
    {% for typed in typed_names %}
        {% for spelled in dedup_merge._split_names(typed) %}
            {% set name = dedup_merge._unquoted(spelled) %}
            {% set column = dedup_merge._column(name, 'unknown', local_md5(name)[:8]) %}
            {% do trusted.append(dict(column, quoted=spelled) if dedup_merge._fullmatch('\\w+', spelled) else column) %}
        {% endfor %}
    {% endfor %}
    {{ return(trusted) }}
{% endmacro %}


{#- The fields that a column has with this type, to stand for one or to update one with. -#}
{% macro _of_type(type) %}
    {{ return({'type': type, 'base': type, 'family': dedup_merge._type_family(type)}) }}
{% endmacro %}


{#- The columns in their base types. State may hold NULL where a domain forbids it. -#}
{% macro _without_domains(columns) %}
    {% set plain = [] %}
    {% for column in columns %}
        {% set is_domain = column.type != column.base %}
        {% do plain.append(dict(column, **dedup_merge._of_type(column.base)) if is_domain else column) %}
    {% endfor %}
    {{ return(plain) }}
{% endmacro %}


{#- The `row_count`, and the number of values in each column by its slot. `more` are further select items,
    of which those named in `texts` are no numbers. -#}
{% macro _count_values(run, purpose, columns, rows, more=[], texts=[]) %}
    {% set select %}
        select
            {{ dedup_merge._lines(['count(*) as row_count', dedup_merge._value_counts_sql(columns)] + more) }}
        from {{ rows }}
    {% endset %}
    {{ return(dedup_merge._figures(run, purpose, select, texts)) }}
{% endmacro %}


{% macro _value_counts_sql(columns) %}
    {{ return(dedup_merge._list(columns, 'count({slot}) as {slot}')) }}
{% endmacro %}


{% macro _columns_with_nulls(columns, counted) %}
    {% set nullable = [] %}
    {% for column in columns if counted[column.slot] < counted.row_count %}
        {% do nullable.append(column) %}
    {% endfor %}
    {{ return(nullable) }}
{% endmacro %}
