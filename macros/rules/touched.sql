{#- The table of touched groups, and a followed table cut down to them. -#}


{#- These columns under their names in the table of groups. -#}
{% macro _touched_columns(columns) %}
    {{ return(dedup_merge._numbered('dedup_touched', dedup_merge._without_domains(columns))) }}
{% endmacro %}


{% macro _touched_match(touched, columns) %}
    {% set nullable = [] %}
    {% for position in touched.nullable %}
        {% do nullable.append(columns[position]) %}
    {% endfor %}
    {{ return(dedup_merge._new_match(columns, nullable)) }}
{% endmacro %}


{#- The touched groups as scopes of rows that have these columns. -#}
{% macro _touched_as_scopes(touched, columns) %}
    {% set items = dedup_merge._list(dedup_merge._touched_columns(columns), '{quoted} as {slot}') %}
    {% set rows = dedup_merge._cte('touched', 'select ' ~ items ~ ', true as found from ' ~ touched.groups) %}
    {% set match = dedup_merge._touched_match(touched, dedup_merge._without_domains(columns)) %}
    {{ return(dedup_merge._new_scopes(rows, match)) }}
{% endmacro %}


{% macro _touched_rows_sql(touched, upstream) %}
    {% set columns = [] %}
    {% for column, listed in zip(upstream.group, dedup_merge._touched_columns(upstream.group)) %}
        {% do columns.append(dict(listed, quoted=column.quoted, slot=listed.quoted)) %}
    {% endfor %}
    {% set match = dedup_merge._touched_match(touched, columns) %}
    {{ return(dedup_merge._seam('_listed_rows_sql')(match, upstream.run.target, touched.groups)) }}
{% endmacro %}


{#- Returns a SELECT of the rows of a table whose values are in a `listing`, which has each once, under the slots. -#}
{% macro default___listed_rows_sql(match, table, listing) %}
        select dedup_row.*
        from {{ table }} as dedup_row
        inner join {{ listing }} as dedup_listed
            on {{ dedup_merge._same_key(match, 'dedup_row', 'dedup_listed', 'quoted') }}
{% endmacro %}


{#- Whether equal values of two columns mean the same group. A day and a moment do not. -#}
{% macro _hold_the_same_groups(one, other) %}
    {% set families = [dedup_merge._type_family(one.base), dedup_merge._type_family(other.base)] %}
    {% set differ_in_size = families[0] == families[1] in ['integer', 'decimal', 'text', 'timestamp', 'timestamptz'] %}
    {{ return(one.collation == other.collation and (one.base == other.base or differ_in_size)) }}
{% endmacro %}
