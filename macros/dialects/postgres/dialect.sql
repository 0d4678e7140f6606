{#- Scratch tables have no statistics, and one wrong guess would make a join quadratic, so the package's own
    joins are hash joins or explicit index probes. Compiling them would cost more than it saves.
    Values that are compared as text need every digit of their floats. -#}
{% macro postgres___dialect() %}
    {{ return(dedup_merge._dialect_with(
        'postgres',
        probes_indexes=true,
        rebuilds_indexes=true,
        views_block_drop=true,
        locator=[
            {'name': 'ctid', 'quoted': 'ctid', 'slot': 'row_address', 'type': 'tid'},
            {'name': 'tableoid', 'quoted': 'tableoid', 'slot': 'row_partition', 'type': 'oid'}
        ],
        text='text',
        double='double precision',
        decimal_type='numeric',
        max_precision=1000,
        widest_decimal='numeric',
        try_cast='cast',
        plain_collation=' collate "default"',
        incomparable_types=['json', 'json[]', 'xml', 'point', 'line', 'lseg', 'box', 'path', 'polygon', 'circle'],
        before_planning=[
            'set local enable_nestloop = off; set local enable_mergejoin = off; set local jit = off; set local extra_float_digits = 3'
        ],
        after_planning=[
            'set local enable_nestloop to default; set local enable_mergejoin to default; set local jit to default; '
                ~ 'set local extra_float_digits to default'
        ],
        before_indexing=['set constraints all immediate']
    )) }}
{% endmacro %}


{#- Other types may have no equality (json) or a loose one (interval); their text has both. -#}
{% macro postgres___comparable_sql(column, value) %}
    {% if column.family in ['other', 'nested'] %}
        {{ return('cast(' ~ value ~ ' as text) collate "C"') }}
    {% endif %}
    {{ return(value ~ ' collate "C"' if column.family == 'text' else value) }}
{% endmacro %}


{#- One index lookup per batch row: `=` cannot find NULL, so each pattern of NULLs has a branch of its own,
    of which a row enters one. OFFSET keeps the planner from turning this back into a scan. -#}
{% macro postgres___probe_join_sql(key, rows, alias, outer, null_columns) -%}
    left join lateral (
    {%- for pattern in range(2 ** (null_columns | length)) %}
        {{ 'union all ' if not loop.first }}(select * from {{ rows }} as probed where true
        {%- for column in key %}
            {%- set mine, theirs = 'probed.' ~ column.slot, outer ~ '.' ~ column.slot %}
            {%- if column in null_columns and pattern // 2 ** null_columns.index(column) % 2 %}
            and {{ theirs }} is null and {{ mine }} is null
            {%- else %}
            and {{ theirs ~ ' is not null and ' if column in null_columns }}{{ mine }} = {{ theirs }}
            {%- endif %}
        {%- endfor %} offset 0)
    {%- endfor %}
    ) as {{ alias }} on true
{%- endmacro %}


{% macro postgres___rejection(statement, failure) %}
    {% do dedup_merge._execute(dedup_merge._postgres_explaining_sql(statement, failure ~ '\n  PostgreSQL says')) %}
    {{ return(none) }}
{% endmacro %}


{% macro postgres___blaming_sql(statement, options) %}
    {{ return(dedup_merge._postgres_explaining_sql(statement, this.identifier ~ ': ' ~ options ~ ' failed, and nothing was written')) }}
{% endmacro %}


{% macro _postgres_explaining_sql(statement, failure) %}
    {{ return('do ' ~ dedup_merge._dollar_quoted(
        'begin execute ' ~ dedup_merge._dollar_quoted(statement) ~ ";\nexception when others then raise exception '%: %', "
        ~ dedup_merge._literal(failure) ~ ', sqlerrm; end'
    )) }}
{% endmacro %}


{#- A text cannot hold its own hash, so it cannot end the quote. -#}
{% macro _dollar_quoted(text) %}
    {% set tag = '$q' ~ local_md5(text)[:16] ~ '$' %}
    {{ return(tag ~ '\n' ~ text ~ '\n' ~ tag) }}
{% endmacro %}


{% macro postgres___first_of_each_key_sql(rows, key, order) -%}
    select distinct on ({{ key }}) * from {{ rows }} as candidate
    order by {{ ([key] + order) | join(', ') }}, cast(candidate.* as text) collate "C"
{%- endmacro %}
