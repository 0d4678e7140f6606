{#- Everything that an engine may do differently, with its standard form where there is one.
    An engine overrides `_name` as `<adapter>___name`. -#}

{#- Plain facts about the engine; `_dialect_with` lists them. -#}
{% macro default___dialect() %}
    {{ return({'name': none}) }}
{% endmacro %}


{% macro _dialect_with(name) %}
    {{ return(dict({
        'name': name,
        'transactional': true,
        'stages_cheaply': true,
        'probes_indexes': false,
        'rebuilds_indexes': false,
        'views_block_drop': false,
        'has_grants': true,
        'locator': [],
        'timestamptz': 'timestamp with time zone',
        'text': 'varchar',
        'double': 'double',
        'decimal_type': 'decimal',
        'max_precision': 38,
        'widest_decimal': 'decimal(38,14)',
        'try_cast': 'try_cast',
        'plain_collation': '',
        'incomparable_types': [],
        'before_planning': [],
        'after_planning': [],
        'before_indexing': []
    }, **kwargs)) }}
{% endmacro %}


{#- Where one way of doing the same work gives way to another. The tests override these to reach every path. -#}
{% macro default___sizes() %}
    {{ return({
        'large_batch': 20000, 'large_table': 20000, 'probe_share': 0.04, 'unsettled_share': 0.5,
        'sift_share': 0.8, 'rebuild_share': 0.2, 'slow_seconds': 10
    }) }}
{% endmacro %}


{#- Transactions. `_begin` waits for other runs of the model; after `_roll_back` a new transaction is open. -#}

{% macro default___check_profile(run) %}
{% endmacro %}


{% macro default___begin(run) %}
{% endmacro %}


{% macro default___roll_back(run) %}
    {% do dedup_merge._execute('rollback; begin') %}
{% endmacro %}


{% macro default___commit_chunk(run) %}
    {% do dedup_merge._execute('commit; begin') %}
{% endmacro %}


{% macro default___end(run) %}
    {% do adapter.commit() %}
{% endmacro %}


{#- The session's settings for the package's own statements, and back. -#}
{% macro default___begin_planning(run) %}
    {% do dedup_merge._execute(run.dialect.before_planning) %}
{% endmacro %}


{% macro default___end_planning(run) %}
    {% do dedup_merge._execute(run.dialect.after_planning) %}
{% endmacro %}


{#- Names the table's current content, on an engine without transactions. -#}
{% macro default___table_version(run) %}
    {{ return(none) }}
{% endmacro %}


{#- Values. -#}

{% macro default___text_sql(column, value) %}
    {{ return('cast(' ~ value ~ ' as varchar)') }}
{% endmacro %}


{% macro default___md5_sql(text) %}
    {{ return('md5(' ~ text ~ ')') }}
{% endmacro %}


{#- A form of the value in which everything that a reader could tell apart differs. -#}
{% macro default___comparable_sql(column, value) %}
    {{ return(value) }}
{% endmacro %}


{#- ORDER BY items that put rows in an order that depends on these columns' values alone. -#}
{% macro default___value_order_sql(columns, alias) %}
    {% set comparable = dedup_merge._seam('_comparable_sql') %}
    {% set values = [] %}
    {% for column in columns %}
        {% do values.append(comparable(column, alias ~ '.' ~ column.slot)) %}
    {% endfor %}
    {{ return(['row(' ~ (values | join(', ')) ~ ')'] if values else []) }}
{% endmacro %}


{% macro default___partition_value_sql(column, value) %}
    {{ return(value) }}
{% endmacro %}


{#- NULL equals NULL, in a form that can be hashed: IS NOT DISTINCT FROM is a nested loop on most engines. -#}
{% macro default___same_value_sql(column, left, right, nullable) %}
    {% if not nullable %}
        {{ return(left ~ ' = ' ~ right) }}
    {% endif %}
    {% set filler = {
        'integer': '0', 'decimal': '0', 'float': '0', 'text': "''", 'boolean': 'false',
        'uuid': "cast('00000000-0000-0000-0000-000000000000' as uuid)",
        'date': "date '1970-01-01'", 'timestamp': "date '1970-01-01'", 'timestamptz': "date '1970-01-01'"
    }.get(column.family) %}
    {% set pattern = 'coalesce({0}, {2}) = coalesce({1}, {2})' if filler else 'array[{0}] = array[{1}]' %}
    {{ return(('({0} is not distinct from null) = ({1} is not distinct from null) and ' ~ pattern).format(left, right, filler)) }}
{% endmacro %}


{#- Casts. `function` is `cast`, or the dialect's `try_cast`. -#}

{% macro default___cast_sql(value, source, type, function) %}
    {{ return(function ~ '(' ~ value ~ ' as ' ~ type ~ ')') }}
{% endmacro %}


{#- The text, `shown`, of those `values` (called `candidate`) where the condition `alters` is true or raises an error. -#}
{% macro default___failing_values(run, values, alters, shown) %}
    {{ return('(select ' ~ shown ~ ' as sent from ' ~ values ~ ' as candidate where ' ~ alters ~ ')') }}
{% endmacro %}


{#- Whether a part of a nested value is changed when it is read from text. None demands the type's own spelling. -#}
{% macro default___misread_parts_sql(dialect, text, type, depth) %}
    {{ return(none) }}
{% endmacro %}


{% macro default___matches_sql(text, pattern) %}
    {{ return('regexp_like(' ~ text ~ ', ' ~ dedup_merge._literal(pattern) ~ ')') }}
{% endmacro %}


{% macro default___without_matches_sql(text, pattern) %}
    {{ return('regexp_replace(' ~ text ~ ', ' ~ dedup_merge._literal(pattern) ~ ", '', 'g')") }}
{% endmacro %}


{#- Findings about values that staging has changed. -#}
{% macro default___staging_losses(run, batch) %}
    {{ return([]) }}
{% endmacro %}


{#- Joins. -#}

{#- Runs before a join with a few scopes, by which the engine could skip partitions. -#}
{% macro default___expect_scopes(run) %}
{% endmacro %}


{#- Users' SQL. `_rejection` returns the database's objection to a query, or raises `failure`. -#}

{% macro default___rejection(statement, failure) %}
    {% do try_or_compiler_error(failure ~ "\n  The database's own message is in dbt.log.", dedup_merge._query, statement) %}
    {{ return(none) }}
{% endmacro %}


{% macro default___blaming_sql(statement, options) %}
    {{ return(statement) }}
{% endmacro %}


{#- Tables. -#}

{#- Fails if the engine could create a table of these columns, but not change it later. -#}
{% macro default___check_width(run) %}
{% endmacro %}


{#- What a scratch or state table needs in order to hold the values of a model with this config. -#}
{% macro default___side_table_options_sql(config) %}
    {{ return('') }}
{% endmacro %}


{% macro default___table_options_sql() %}
    {{ return('') }}
{% endmacro %}


{#- The change set with a column `name` by which its rows must be written, or none if any order will do. -#}
{% macro default___in_turns(run, changes, actions, name) %}
    {{ return(none) }}
{% endmacro %}


{#- Judges what else would suffer when the table is replaced. -#}
{% macro default___plan_replacement(run) %}
{% endmacro %}


{% macro default___replace_table(run) %}
    {% if run.existing %}
        {% do dedup_merge._drop_existing(run) %}
    {% endif %}
    {% do dedup_merge._create_table(run, run.target) %}
{% endmacro %}


{#- Why a column cannot take a wider type, or none. -#}
{% macro default___widening_obstacle(run, column, type) %}
    {{ return(none) }}
{% endmacro %}


{#- The same for any other type, where the run would otherwise be refused and so a rewrite is worth its cost. -#}
{% macro default___retyping_obstacle(run, column, type) %}
    {{ return(dedup_merge._seam('_widening_obstacle')(run, column, type)) }}
{% endmacro %}


{#- Each column goes from its `old_type` to its `type`. -#}
{% macro default___retype_columns(run, table, columns) %}
    {% for column in columns %}
        {% do dedup_merge._execute('alter table ' ~ table ~ ' alter column ' ~ column.quoted ~ ' set data type ' ~ column.type ~ column.collate
            ~ ' using ' ~ dedup_merge._retyped_sql(column, column.quoted)) %}
    {% endfor %}
{% endmacro %}


{#- Removes the indexes and keys that would block a change of columns, and returns the statements that restore them. -#}
{% macro default___shed_indexes(run) %}
    {{ return([]) }}
{% endmacro %}


{#- Whether the table is sure to have one row per key, without a look at its rows. -#}
{% macro default___is_known_unique(run) %}
    {{ return(run.table_version and run.table_version == run.last.table_version) }}
{% endmacro %}


{% macro default___ensure_key_index(run) %}
{% endmacro %}


{% macro default___drop_key_index(run) %}
{% endmacro %}


{#- Access. -#}

{#- Gives a new state table what the engine needs to replicate its updates and deletes. -#}
{% macro default___key_state_table(run, suffix) %}
{% endmacro %}


{#- The same for the tables that the run found, such as those of format 1. -#}
{% macro default___add_missing_keys(run) %}
{% endmacro %}


{#- Pairs of grantee and privilege. -#}
{% macro default___privileges_of_others(table) %}
    {{ return(dedup_merge._query(get_show_grant_sql(table)) | rejectattr(0, 'equalto', target.user) | list) }}
{% endmacro %}


{% macro default___revoke_sql(table, grantee, privilege) %}
    {{ return(get_revoke_sql(table, privilege, [grantee])) }}
{% endmacro %}
