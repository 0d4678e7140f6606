{#- A column that is added here is added to every stored log by the next row that is written to it. -#}
{% macro _log_columns(dialect) %}
    {% set columns = {
        'format_version': 'integer', 'run_number': 'bigint', 'run_at': dialect.timestamptz, 'invocation_id': 'varchar',
        'status': 'varchar', 'reason': 'varchar', 'kind': 'varchar'
    } %}
    {% do columns.update(dict.fromkeys(dedup_merge._count_names()
        + ['deleted_by_marker', 'deleted_by_expiry', 'deleted_by_absence', 'ties', 'live_before', 'live_after'], 'bigint')) %}
    {% do columns.update(
        totals='varchar', seconds='double precision', is_partial='boolean', changed='boolean', changes_kept='boolean',
        is_reverted='boolean', shape='varchar', open_write='varchar', removed_by_repair='bigint', table_version='bigint'
    ) %}
    {{ return(columns) }}
{% endmacro %}


{#- A run stands while its figures describe the table: applied, and not behind an undo. -#}
{% macro _stands() %}
    {{ return("status = 'applied' and not is_reverted") }}
{% endmacro %}


{#- Sets the next run's `number`, the `last` run that stands, and the `shape` of the table as it is. -#}
{% macro _read_log(run) %}
    {% do run.update(number=1, last={}, shape={}, open_row=none, cut_off_number=none) %}
    {% if 'runs' not in run.state %}
        {{ return(none) }}
    {% endif %}
    {% set reading = 'select * from ' ~ dedup_merge._state_relation(run.target, 'runs') %}
    {% set read = dedup_merge._query_table(reading ~ ' order by run_number desc limit 1') %}
    {% do run.update(log_columns=read.column_names | list) %}
    {% set newest = read.rows %}
    {% set stands = newest and newest[0].status == 'applied' and not newest[0].is_reverted %}
    {% for row in (newest if stands else dedup_merge._newest_of_each_status(run, reading)) %}
        {% if row.format_version > dedup_merge._format_version() %}
            {% do dedup_merge._fail(run.name, 'its state has format version ' ~ row.format_version ~ ', and this release of dedup_merge reads up to '
                ~ dedup_merge._format_version() ~ '.', ['Upgrade the package.']) %}
        {% endif %}
        {% do run.update(number=row.run_number | int + 1) %}
        {% if row.status != 'refused' %}
            {% do run.update(shape=fromjson(row.shape), cut_off_number=row.run_number | int if row.status == 'incomplete' else none) %}
        {% endif %}
        {% if row.status in ['pending', 'undoing'] %}
            {% do run.update(open_row=row) %}
        {% elif row.status == 'applied' and not row.is_reverted %}
            {% do run.update(last={
                'number': row.run_number | int, 'live_after': row.live_after | int, 'seconds': row.seconds | float,
                'totals': fromjson(row.totals or '{}'), 'shape': run.shape, 'table_version': row.get('table_version')
            }) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro _newest_of_each_status(run, reading) %}
    {{ return(dedup_merge._query(reading ~ ' where run_number in (select max(run_number) from '
        ~ dedup_merge._state_relation(run.target, 'runs') ~ ' group by status, is_reverted) order by run_number')) }}
{% endmacro %}


{% macro _append_log(run, status, reason=none, open_write=none) %}
    {% set applies = status != 'refused' %}
    {% set causes = run.causes or {} %}
    {% set values = dict(run.counts or {},
        format_version=dedup_merge._format_version(), run_number=run.number, invocation_id=invocation_id, status=status, reason=reason,
        kind='first_load' if run.kind == 'incremental' and dedup_merge._is_initial_load(run) else run.kind,
        deleted_by_marker=causes.get('marker'), deleted_by_expiry=causes.get('expiry'), deleted_by_absence=causes.get('absence'),
        ties=run.get('ties'), live_before=run.get('live_before'), live_after=run.get('live_after' if applies else 'live_before'),
        totals=tojson(run.totals) if run.totals else none, seconds='%.3f' | format(dedup_merge._seconds_running(run)),
        is_partial=run.settings.is_partial, changed=applies and run.changed, changes_kept=applies and run.keeps_changes, is_reverted=false,
        shape=tojson(dedup_merge._shape(run)) if applies else none, open_write=open_write,
        removed_by_repair=run.repair.removed if run.repair and applies else 0, table_version=run.get('table_version') if status == 'applied' else none
    ) %}
    {% set columns = dedup_merge._complete_log(run) if 'runs' in run.state else dedup_merge._log_columns(run.dialect) %}
    {% set literal = dedup_merge._literal %}
    {% set select %}
        select {% for name, type in columns.items() -%}
            {%- set value = values.get(name) -%}
            cast({{ run.now if name == 'run_at' else value | int if value is number and value is not boolean
                else value | lower if value is boolean else literal(value) if value is string else 'null' }} as {{ type }}) as {{ name }}{{ ', ' if not loop.last }}
        {%- endfor %}
        where {{ run.holds_lock }}
    {% endset %}
    {% set log = dedup_merge._state_relation(run.target, 'runs') %}
    {% if 'runs' in run.state %}
        {% do dedup_merge._execute('insert into ' ~ log ~ ' (' ~ (columns | join(', ')) ~ ') ' ~ select) %}
    {% else %}
        {% do dedup_merge._create_state(run, 'runs', select) %}
        {% do run.update(log_columns=columns | list) %}
    {% endif %}
{% endmacro %}


{#- Adds the columns that an earlier release did not have, and returns those that can be written. -#}
{% macro _complete_log(run) %}
    {% set log = dedup_merge._state_relation(run.target, 'runs') %}
    {% set columns = dedup_merge._log_columns(run.dialect) %}
    {% set missing = columns | reject('in', run.log_columns) | list %}
    {% if missing and 'runs' in run.not_owned %}
        {% do dedup_merge._say(run.name, 'the run log lacks ' ~ (missing | join(', ')) ~ ' until its owner runs the model.') %}
        {{ return(dict(columns.items() | rejectattr(0, 'in', missing))) }}
    {% endif %}
    {% for name in missing %}
        {% do dedup_merge._execute('alter table ' ~ log ~ ' add column ' ~ name ~ ' ' ~ columns[name]) %}
        {% do run.log_columns.append(name) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{% macro _open_log_row(run) %}
    {% if run.is_chunked %}
        {% do dedup_merge._append_log(run, 'incomplete') %}
    {% else %}
        {% do dedup_merge._append_log(run, 'pending', open_write=dedup_merge._describe_write(run, run.actions)) %}
    {% endif %}
    {% do run.update(has_log_row=true) %}
{% endmacro %}


{#- By the table's version the next run knows whether anyone else has written to it. -#}
{% macro _close_log_row(run) %}
    {% set version = dedup_merge._seam('_table_version')(run) %}
    {% set assignments = ["status = 'applied'", 'seconds = ' ~ dedup_merge._seconds_running(run)] + (['table_version = ' ~ version] if version else []) %}
    {% do dedup_merge._update_log(run, assignments | join(', '), 'run_number = ' ~ run.number) %}
{% endmacro %}


{% macro _update_log(run, assignments, condition) %}
    {% do dedup_merge._execute(
        'update ' ~ dedup_merge._state_relation(run.target, 'runs') ~ ' set ' ~ assignments ~ ' where ' ~ condition ~ ' and ' ~ run.holds_lock
    ) %}
{% endmacro %}


{#- The rollback let go of the lock, so the log is read again. -#}
{% macro _log_refusal(run, reason) %}
    {% do dedup_merge._find_state(run) %}
    {% do dedup_merge._read_log(run) %}
    {% do dedup_merge._append_log(run, 'refused', reason) %}
{% endmacro %}
