{#- Older releases skip parts of a Parquet file by the statistics that it has under a column's name, which may have been
    another column's (trinodb/trino#18855). So there each row is written again. A writer takes only so many
    partitions at once, and a file is in one. -#}
{% macro trino___settle_new_names(run, table) %}
    {% set version = dedup_merge._query(run, 'read the release', 'select version()')[0][0] | string %}
    {% if modules.re.match('\\d*', version).group() | int >= 461 %}
        {{ return(none) }}
    {% endif %}
    {% set column = dedup_merge._describe(run, table)[0].quoted %}
    {% set update = 'update ' ~ table ~ '\nset ' ~ column ~ ' = ' ~ column ~ '\n' %}
    {% for condition in dedup_merge._trino_lots_of_files(run, table) %}
        {% set where = dedup_merge._where(condition, dedup_merge._holds_claim_sql(run)) %}
        {% do dedup_merge._execute(run, 'rewrite', update ~ where) %}
    {% endfor %}
{% endmacro %}


{#- Conditions that together are true of each row once. -#}
{% macro _trino_lots_of_files(run, table) %}
    {% if not modules.re.search('(?m)^ *partitioning = ', dedup_merge._trino_definition(run, table)) %}
        {{ return([none]) }}
    {% endif %}
    {% set paths, conditions = [], [] %}
    {% for (path,) in dedup_merge._query(run, 'list files', 'select distinct "$path" from ' ~ table) %}
        {% do paths.append(dedup_merge._literal(path)) %}
    {% endfor %}
    {% for lot in paths | batch(50) %}
        {% do conditions.append('"$path" in (' ~ lot | join(', ') ~ ')') %}
    {% endfor %}
    {{ return(conditions) }}
{% endmacro %}
