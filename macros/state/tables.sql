{#- A model's state lives in tables beside it. docs/operating.md gives their format. -#}

{% macro _format_version() %}
    {{ return(2) }}
{% endmacro %}


{% macro _state_suffixes() %}
    {{ return(['runs', 'deletes', 'extracts', 'changes', 'groups', 'repaired']) }}
{% endmacro %}


{#- Stored names depend on this rule: PostgreSQL cuts a name at 63 bytes, so a long one ends in its hash. -#}
{% macro _state_relation(relation, suffix) %}
    {% set name = relation.identifier.encode('utf-8') %}
    {% set stem = relation.identifier if name | length <= 47 else name[:34].decode('utf-8', 'ignore') ~ '_' ~ local_md5(relation.identifier)[:12] %}
    {{ return(dedup_merge._table_beside(relation, stem ~ '__dedup_' ~ suffix)) }}
{% endmacro %}


{#- Asks the database, not dbt's cache: another process may have built the table while this one waited. -#}
{% macro _find_state(run) %}
    {% set stem = dedup_merge._state_relation(run.target, '').identifier %}
    {% set found = dedup_merge._seam('_find_relations')(run, stem) %}
    {% do run.update(existing=found.existing, state=found.suffixes, not_owned=found.get('not_owned', [])) %}
{% endmacro %}


{% macro _open_state(run) %}
    {% do dedup_merge._find_state(run) %}
    {% do dedup_merge._read_log(run) %}
    {% if not run.is_dry %}
        {% do dedup_merge._seam('_add_missing_keys')(run) %}
    {% endif %}
    {% if not run.dialect.transactional %}
        {% do dedup_merge._mend_state(run) %}
        {% do dedup_merge._note_table_version(run, run.existing == 'table') %}
    {% endif %}
{% endmacro %}


{% macro _note_table_version(run, exists=true) %}
    {% do run.update(table_version=dedup_merge._seam('_table_version')(run) if exists else none) %}
{% endmacro %}


{#- A chunk may commit before the run ends, so the table is guarded from its first moment. -#}
{% macro _create_state(run, suffix, select) %}
    {% set table = dedup_merge._state_relation(run.target, suffix) %}
    {% do dedup_merge._execute('create table ' ~ table ~ run.side_table_options ~ ' as ' ~ select) %}
    {% do run.state.append(suffix) %}
    {% do dedup_merge._seam('_key_state_table')(run, suffix) %}
    {% do dedup_merge._restrict_state(run, [suffix]) %}
{% endmacro %}


{#- Adds rows to a state table, which is made or widened to fit. `own` maps its bookkeeping columns to their SQL;
    `columns` are the model's, read by slot from `rows`. -#}
{% macro _append_state(run, suffix, own, columns, rows) %}
    {% set table = dedup_merge._state_relation(run.target, suffix) %}
    {% set select %}
        select {% for name, value in own.items() %}{{ value }} as {{ name }}, {% endfor %}
            {{ dedup_merge._list(columns, 'cast({slot} as {type}){collate} as {quoted}') }}
        from {{ rows }} as kept
    {% endset %}
    {% if suffix not in run.state %}
        {% do dedup_merge._create_state(run, suffix, select) %}
        {{ return(none) }}
    {% endif %}

    {% do dedup_merge._fit_state(run, suffix, columns) %}
    {% do dedup_merge._execute('insert into ' ~ table ~ ' (' ~ (own | join(', ')) ~ ', ' ~ dedup_merge._list(columns, '{quoted}') ~ ') ' ~ select) %}
{% endmacro %}


{% macro _bookkeeping(run) %}
    {{ return({'format_version': dedup_merge._format_version(), 'run_number': 'cast(' ~ run.number ~ ' as bigint)', 'run_at': run.now}) }}
{% endmacro %}


{% macro _forget(run, suffixes, condition) %}
    {% for suffix in suffixes if suffix in run.state %}
        {% set column = '_dedup_run_number' if suffix == 'changes' else 'run_number' %}
        {% do dedup_merge._execute('delete from ' ~ dedup_merge._state_relation(run.target, suffix) ~ ' where ' ~ column ~ ' ' ~ condition) %}
    {% endfor %}
{% endmacro %}


{#- Without a transaction, outdated state is only set aside until the run is logged as applied. -#}
{% macro _retire_state(run, suffix) %}
    {% if suffix in run.not_owned or run.dialect.views_block_drop and suffix == 'changes' and dedup_merge._change_log_fits(run) %}
        {#- Only its owner may drop a table, and users build views on the change log. -#}
        {% do dedup_merge._forget(run, [suffix], 'is not null') %}
    {% elif run.dialect.transactional %}
        {% do dedup_merge._drop_state(run, suffix) %}
    {% else %}
        {% do dedup_merge._rename_state(run, suffix, 'old_' ~ suffix) %}
    {% endif %}
{% endmacro %}


{% macro _drop_retired_state(run) %}
    {% for suffix in run.state | list if suffix.startswith('old_') %}
        {% do dedup_merge._drop_state(run, suffix) %}
    {% endfor %}
{% endmacro %}


{% macro _drop_state(run, suffix) %}
    {% do dedup_merge._execute('drop table ' ~ dedup_merge._state_relation(run.target, suffix)) %}
    {% do run.state.remove(suffix) %}
{% endmacro %}


{% macro _rename_state(run, suffix, new_suffix) %}
    {% do dedup_merge._execute(
        'alter table ' ~ dedup_merge._state_relation(run.target, suffix) ~ ' rename to ' ~ dedup_merge._state_relation(run.target, new_suffix)
    ) %}
    {% do run.state.remove(suffix) %}
    {% do run.state.append(new_suffix) %}
{% endmacro %}
