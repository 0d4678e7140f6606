{#- The batch in the table's types, with its markers, and less its blank lines and the rows of old extracts. -#}
{% macro _read_batch(run) %}
    {% do run.update(batch=dedup_merge._typed_batch(run), old_rows=0) %}
    {% if run.unstaged %}
        {{ return(none) }}
    {% endif %}
    {% do dedup_merge._profile_batch(run) %}
    {% if dedup_merge._may_be_keyless(run) %}
        {% do dedup_merge._drop_blank_lines(run) %}
    {% endif %}
    {% if run.extracted_at %}
        {% do dedup_merge._keep_newest_extracts(run) %}
    {% endif %}
    {% if run.settings.delete_when %}
        {% do dedup_merge._mark_deletes(run) %}
    {% endif %}
{% endmacro %}


{% macro _typed_batch(run) -%}
    (
        select
        {%- for column in run.sent + run.passing %}
            {{ dedup_merge._typed_value_sql(run, column) }}
            {{- (column.collate or run.dialect.plain_collation) if column.source.collation != column.collation }} as {{ column.slot }},
        {%- endfor %}
        {%- for column in run.unsent %}
            {{ dedup_merge._is_placeholder_sql(column, column.source, 'staged.' ~ column.source.quoted) }} as {{ column.unsent_flag }},
        {%- endfor %} false as is_marker
        from {{ run.unstaged or run.staged }} as staged
    )
{%- endmacro %}


{% macro _typed_value_sql(run, column) %}
    {% set value = dedup_merge._sent_value_sql(column) if column.unsent_flag else 'staged.' ~ column.source.quoted %}
    {% if column.source.type != column.type %}
        {{ return(dedup_merge._converted_sql(value, none if column.brings_only_null else column.source.type, column.type)) }}
    {% endif %}
    {{ return('cast(' ~ value ~ ' as ' ~ column.type ~ ')' if run.unstaged else value) }}
{% endmacro %}


{#- The batch's size and which key columns hold NULL decide how it is joined. -#}
{% macro _profile_batch(run) %}
    {% set dated = 'count(' ~ (run.extracted_at.slot if run.extracted_at else '*') ~ ') as dated' %}
    {% set counted = dedup_merge._query(
        'select count(*) as row_count, ' ~ dated ~ ', ' ~ dedup_merge._value_counts_sql(run.key) ~ ' from ' ~ run.batch ~ ' as batch'
    )[0] %}
    {% do run.update(
        batch_rows=counted.row_count | int,
        undated_rows=(counted.row_count - counted.dated) | int,
        null_columns=dedup_merge._columns_with_nulls(run.key, counted)
    ) %}
{% endmacro %}


{% macro _drop_blank_lines(run) %}
    {% set is_blank = dedup_merge._is_blank_sql(run, 'line') %}
    {% set count = dedup_merge._count('(select 1 as blank from ' ~ run.batch ~ ' as line where ' ~ is_blank ~ ')') %}
    {% if count %}
        {% do dedup_merge._note_blank_lines(run, count) %}
        {% do run.update(batch='(select * from ' ~ run.batch ~ ' as line where not ' ~ is_blank ~ ')') %}
        {% do dedup_merge._profile_batch(run) %}
    {% endif %}
{% endmacro %}


{% macro _keep_newest_extracts(run) %}
    {% if run.undated_rows %}
        {% do dedup_merge._refuse(run, [{
            'problem': 'dedup_extracted_at is NULL in ' ~ dedup_merge._counted(run.undated_rows, 'row') ~ ', which leaves the extract unknown.',
            'details': [
                dedup_merge._example_keys(run.key, run.batch, run.extracted_at.slot ~ ' is null'),
                "Give every row its extract's date in " ~ run.extracted_at.name ~ '.'
            ]
        }]) %}
    {% endif %}

    {% set newest = dedup_merge._scratch(run, 'extracts', dedup_merge._newest_extracts_sql(run)) %}
    {% set counting %}
        select
            coalesce(sum(case when age = 1 then row_count end), 0) as read_rows,
            count(case when age = 1 and is_new then 1 end) as new_extracts,
            count(case when age = 2 and is_new then 1 end) as skipped_extracts
        from {{ newest }}
    {% endset %}
    {% set counted = dedup_merge._query(counting)[0] %}
    {% if counted.new_extracts and counted.skipped_extracts %}
        {% do dedup_merge._check_pages(run, '(select * from ' ~ newest ~ ' where is_new)') %}
    {% endif %}

    {% set extracts = '(select * from ' ~ newest ~ ' where age = 1)' %}
    {% do run.update(
        batch=dedup_merge._rows_with_keys(run.scope + [run.extracted_at], run.batch, extracts, run.scope),
        batch_rows=counted.read_rows | int,
        old_rows=run.batch_rows - counted.read_rows | int,
        extracts=extracts,
        new_extracts=counted.new_extracts | int
    ) %}
    {#- Old extracts alone say nothing about what is absent today, whether they were read or left out by new_since. -#}
    {% if not run.batch_rows and (run.old_rows or dedup_merge._extract_watermark_label() in sql) %}
        {% do run.update(judges_absence=false) %}
    {% endif %}
{% endmacro %}


{% macro _mark_deletes(run) %}
    {% set flags = dedup_merge._unsent_flags(run) %}
    {% set marking %}
        select
            {{ dedup_merge._list(run.sent + flags, 'dedup_row.{quoted} as {slot}') }},
            case when {{ dedup_merge._user_sql('dedup_delete_when', run.settings.delete_when) }} then true else false end as is_marker
        from {{ dedup_merge._as_dedup_row(run.sent + run.passing + flags, run.batch) }}
    {% endset %}
    {% do run.update(batch=dedup_merge._scratch(run, 'marked', marking, ['dedup_delete_when'])) %}

    {% set is_unversioned = (['is_marker'] + dedup_merge._each(run.recency, '{slot} is null')) | join(' and ') %}
    {% set count = run.recency and dedup_merge._count('(select 1 as marker from ' ~ run.batch ~ ' where ' ~ is_unversioned ~ ')') %}
    {% if count %}
        {% do dedup_merge._refuse(run, [{
            'problem': 'the version is NULL in ' ~ dedup_merge._counted(count, 'delete marker') ~ ', which could never win.',
            'details': [
                dedup_merge._example_keys(run.key, run.batch, is_unversioned),
                'Give each delete its time or position in ' ~ (run.recency | join(', ', 'name')) ~ '.'
            ]
        }]) %}
    {% endif %}
{% endmacro %}
