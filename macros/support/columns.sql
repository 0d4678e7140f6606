{#- A column as every macro sees it. Inside the package's SQL it goes by its `slot`, so no
    name that a user picks can clash with a helper column. `base` is the type that a domain stands for. -#}
{% macro _column(name, type, position, collation=none, generated=none, base=none) %}
    {{ return({
        'name': name,
        'folded': name | trim | lower,
        'quoted': dedup_merge._quote(name),
        'slot': 'c' ~ position ~ '_' ~ modules.re.sub('[^a-z0-9_]', '', name | lower)[:24],
        'type': type,
        'base': base or type,
        'family': dedup_merge._type_family(type),
        'collation': collation,
        'collate': ' collate ' ~ collation if collation else '',
        'generated': generated,
        'is_new': false,
        'old_type': none,
        'old_quoted': none,
        'in_contract': false
    }) }}
{% endmacro %}


{% macro _describe(table) %}
    {% set columns = [] %}
    {% for row in dedup_merge._seam('_described_columns')(table) %}
        {% do columns.append(dedup_merge._column(row[0], row[1], loop.index, row[2], row[3], row[4])) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{#- The columns of a relation that a model or test names. None where they cannot be read: a CTE,
    or a table that `dbt compile` meets before it is built. -#}
{% macro _describe_if_built(relation) %}
    {% if not execute or relation is string or relation.is_cte or not relation.schema %}
        {{ return([]) }}
    {% endif %}
    {% set built = adapter.get_relation(relation.database, relation.schema, relation.identifier) %}
    {{ return(dedup_merge._describe(relation.render()) if built else []) }}
{% endmacro %}


{#- Like _resolve_columns; where the columns are unknown, the names go into SQL as typed. -#}
{% macro _resolve_or_trust(subject, option, value, columns, place) %}
    {% set typed_names = dedup_merge._read_names(subject, option, value) %}
    {% if columns %}
        {{ return(dedup_merge._resolve_columns(subject, option, typed_names, columns, place)) }}
    {% endif %}
    {% set trusted = [] %}
    {% for typed in typed_names %}
        {% for name in dedup_merge._split_names(typed) %}
            {% set column = dedup_merge._column(dedup_merge._unquoted(name), 'unknown', local_md5(dedup_merge._unquoted(name))[:8]) %}
            {% do trusted.append(dict(column, quoted=name) if modules.re.fullmatch('\\w+', name) else column) %}
        {% endfor %}
    {% endfor %}
    {{ return(trusted) }}
{% endmacro %}


{#- The same column under another name, as the state tables hold keys and versions by position. -#}
{% macro _numbered(prefix, columns) %}
    {% set numbered = [] %}
    {% for column in columns %}
        {% set name = prefix ~ '_' ~ loop.index %}
        {% do numbered.append(dict(column, name=name, folded=name, quoted=name)) %}
    {% endfor %}
    {{ return(numbered) }}
{% endmacro %}


{% macro _in_slots(columns, relation, condition='true') -%}
    (select {{ dedup_merge._list(columns | unique(attribute='slot'), '{quoted} as {slot}') }} from {{ relation }} where {{ condition }})
{%- endmacro %}
