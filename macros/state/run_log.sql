{#- A column that is added here is added to every stored log by the next row that is written to it. -#}
{% macro _log_columns(dialect) %}
    {% set text, count, flag = dialect.varchar, dialect.bigint, dialect.boolean %}
    {% set columns = {
        'format_version': dialect.integer, 'run_number': count, 'run_at': dialect.timestamptz, 'invocation_id': text,
        'status': text, 'reason': text, 'kind': text
    } %}
    {% do columns.update(dict.fromkeys(dedup_merge._count_names(), count)) %}
    {% do columns.update(
        deleted_by_marker=count, deleted_by_expiry=count, deleted_by_absence=count, ties=count,
        live_before=count, live_after=count, totals=text, seconds=dialect.double,
        is_partial=flag, changed=flag, changes_kept=flag, is_reverted=flag,
        shape=text, open_write=text, removed_by_repair=count, table_version=count, quarantined=count, missing=count,
        amended_by=text, followed=text, state_tables=text
    ) %}
    {{ return(columns) }}
{% endmacro %}


{#- A run stands while its figures describe the table: applied, and not behind an undo. -#}
{% macro _stands() %}
    {{ return("status = 'applied' and not is_reverted") }}
{% endmacro %}


{% macro _read_log(run) %}
    {% set seen = {'shape': dedup_merge._new_shape(), 'last': dedup_merge._new_last()} %}
    {% for row in (dedup_merge._telling_log_rows(run) if 'runs' in run.session.state else []) %}
        {% if row.format_version > dedup_merge._format_version() %}
            {% do dedup_merge._reject_newer_format(run, row.format_version) %}
        {% endif %}
        {% set number = row.run_number | int %}
        {% do seen.update(number=number + 1) %}
        {% if row.status != 'refused' %}
            {% do seen.update(newest_number=number, shape=dedup_merge._new_shape(**fromjson(row.shape))) %}
            {% do seen.update(cut_off_number=number if row.status == 'incomplete' else none) %}
            {#- A log of format 1 lists no tables. What a run had only set aside is gone since. -#}
            {% set listed = row.get('state_tables') or ('changes' if row.changes_kept else '') %}
            {% do seen.update(state=modules.re.sub('old_\\w+', '', listed).split()) %}
        {% endif %}
        {% if row.status in ['pending', 'undoing'] %}
            {% do seen.update(open_row=row) %}
        {% elif row.status == 'applied' and not row.is_reverted %}
            {% do seen.update(last=dedup_merge._new_last(
                number=number, live_after=row.live_after | int, seconds=row.seconds | float,
                totals=fromjson(row.totals or '{}'), shape=seen.shape, table_version=row.get('table_version'),
                followed=row.get('followed') and dedup_merge._new_followed(**fromjson(row.followed))
            )) %}
        {% endif %}
    {% endfor %}
    {{ return(dedup_merge._new_past(**seen)) }}
{% endmacro %}


{% macro _reject_newer_format(run, version) %}
    {% set known = 'this release of dedup_merge reads up to ' ~ dedup_merge._format_version() ~ '.' %}
    {% set problem = 'its state has format version ' ~ version ~ ', and ' ~ known %}
    {% do dedup_merge._fail(run.name, problem, ['Upgrade the package.']) %}
{% endmacro %}


{#- The newest row if it stands, and else the newest of each status, oldest first. -#}
{% macro _telling_log_rows(run) %}
    {% set log = dedup_merge._state(run, 'runs') %}
    {% set reading = 'select * from ' ~ log ~ ' order by run_number desc limit 1' %}
    {% set newest = dedup_merge._fetch(run, 'read the log', reading) %}
    {% do run.session.update(log_columns=newest.column_names | list) %}
    {% set stands = newest.rows and newest.rows[0].status == 'applied' and not newest.rows[0].is_reverted %}
    {{ return(newest.rows if stands else dedup_merge._newest_of_each_status(run, log)) }}
{% endmacro %}


{% macro _newest_of_each_status(run, log) %}
    {% set select %}
        select *
        from {{ log }}
        where run_number in (select max(run_number) from {{ log }} group by status, is_reverted)
        order by run_number
    {% endset %}
    {{ return(dedup_merge._query(run, 'read the log', select)) }}
{% endmacro %}


{#- The load that fills what --empty or --sample built, or ends a first load that was cut off, is a first load too. -#}
{% macro _is_initial_load(run) %}
    {{ return(run.is_fresh or run.past.shape.is_stub or run.past.cut_off_number and not run.past.last.number) }}
{% endmacro %}


{#- The log's values for what was planned, which a refusal logs too. -#}
{% macro _planned_entry(stored, changes, totals) %}
    {{ return(dict(
        changes.counts,
        deleted_by_marker=changes.causes.marker,
        deleted_by_expiry=changes.causes.expiry,
        deleted_by_absence=changes.causes.absence,
        ties=changes.ties,
        live_before=stored.live,
        live_after=stored.live,
        totals=tojson(totals) if totals else none
    )) }}
{% endmacro %}


{% macro _applied_entry(layout, stored, changes, totals, outcome) %}
    {{ return(dict(
        dedup_merge._planned_entry(stored, changes, totals),
        live_after=changes.live_after,
        changed=outcome.changed,
        changes_kept=outcome.keeps_changes,
        shape=tojson(layout.shape),
        followed=outcome.followed and tojson(outcome.followed),
        amended_by=dedup_merge._amendment_by_hooks() if pre_hooks or post_hooks else none,
        removed_by_repair=stored.repair.removed if stored.repair else 0
    )) }}
{% endmacro %}


{% macro _append_log(run, status, entry) %}
    {% set values = dict({
        'format_version': dedup_merge._format_version(), 'run_number': run.past.number, 'invocation_id': invocation_id,
        'status': status, 'seconds': dedup_merge._seconds_running(run) | round(3),
        'kind': 'first_load' if run.kind == 'incremental' and dedup_merge._is_initial_load(run) else run.kind,
        'is_partial': run.settings.is_partial, 'changed': false, 'changes_kept': false, 'is_reverted': false,
        'removed_by_repair': 0, 'table_version': run.session.table_version if status == 'applied' else none,
        'state_tables': run.session.state | join(' ')
    }, **entry) %}
    {% set exists = 'runs' in run.session.state %}
    {% set known = dedup_merge._log_columns(run.dialect) %}
    {% set missing = known | reject('in', run.session.log_columns) | list if exists else [] %}
    {% set columns = dedup_merge._complete_log(run, known, missing) if missing else known %}
    {% set quoted = dedup_merge._seam('_quoted_text') %}
    {% set items = [] %}
    {% for name, type in columns.items() %}
        {% set value = values.get(name) %}
        {% set literal = quoted(value) if value is string else 'null' if value is none else value | lower %}
        {% set typed = literal if exists else dedup_merge._cast(literal, type) %}
        {% do items.append((run.now if name == 'run_at' else typed) ~ ' as ' ~ name) %}
    {% endfor %}
    {% set select %}
        select
            {{ dedup_merge._lines(items) }}
        {{ dedup_merge._where(run.holds_lock) }}
    {% endset %}
    {% if exists %}
        {% set insert = 'insert into ' ~ dedup_merge._state(run, 'runs') ~ ' (' ~ (columns | join(', ')) ~ ')\n' %}
        {% do dedup_merge._execute(run, 'add to runs', insert ~ dedup_merge._readable(select)) %}
    {% else %}
        {% do dedup_merge._create_state(run, 'runs', select) %}
        {% do run.session.update(log_columns=columns | list) %}
    {% endif %}
{% endmacro %}


{#- Adds the columns and comments that an earlier release did not have. Returns the columns that can be written. -#}
{% macro _complete_log(run, columns, missing) %}
    {% if 'runs' in run.found.not_owned %}
        {% set lack = 'the run log lacks ' ~ (missing | join(', ')) %}
        {% do dedup_merge._say(run.name, lack ~ ' until its owner runs the model.') %}
        {{ return(dict(columns.items() | rejectattr(0, 'in', missing))) }}
    {% endif %}
    {% for suffix in run.found.suffixes if suffix in run.session.state and suffix in dedup_merge._state_tables()
        and suffix not in run.found.not_owned %}
        {% do dedup_merge._comment_on_state(run, suffix) %}
    {% endfor %}
    {% for name in missing %}
        {% do dedup_merge._alter(run, dedup_merge._state(run, 'runs'), 'add column ' ~ name ~ ' ' ~ columns[name]) %}
        {% do run.session.log_columns.append(name) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{#- By the table's version the next run knows whether anyone else has written to it. -#}
{% macro _close_log_row(run) %}
    {% set version = dedup_merge._seam('_table_version')(run) %}
    {% set state = dedup_merge._literal(run.session.state | join(' ')) %}
    {% set assignments = "status = 'applied', seconds = " ~ dedup_merge._seconds_running(run)
        ~ (', table_version = ' ~ version if version else '')
        ~ (', state_tables = ' ~ state if 'state_tables' in run.session.log_columns else '') %}
    {% do dedup_merge._update_log(run, assignments, 'run_number = ' ~ run.past.number) %}
{% endmacro %}


{#- For an operation that changes how the state is read. The newest row that has a shape is the one that counts. -#}
{% macro _replace_logged_shape(run, shape) %}
    {% set assignment = 'shape = ' ~ dedup_merge._literal(tojson(shape)) %}
    {% do dedup_merge._update_log(run, assignment, 'run_number = ' ~ run.past.newest_number) %}
{% endmacro %}


{% macro _update_log(run, assignments, condition) %}
    {% set update = 'update ' ~ dedup_merge._state(run, 'runs') ~ '\nset ' ~ assignments ~ '\n' %}
    {% do dedup_merge._execute(run, 'update runs', update ~ dedup_merge._where(condition, run.holds_lock)) %}
{% endmacro %}


{#- As far as the log goes back. -#}
{% macro _had_another_key(run) %}
    {% set select = 'select distinct shape from ' ~ dedup_merge._state(run, 'runs') ~ ' where shape is not null' %}
    {% for (shape,) in dedup_merge._query(run, 'list shapes', select)
        if fromjson(shape).get('key') not in [none, [], run.past.shape.key] %}
        {{ return(true) }}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}
