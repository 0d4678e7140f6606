{#- The stored format, which docs/reference/state.md describes.
    It stays the same whichever features there are, so it also has room for theirs. -#}


{% macro _format_version() %}
    {{ return(3) }}
{% endmacro %}


{% macro _reject_newer_format(run, version) %}
    {% set known = 'this release of dedup_merge reads up to ' ~ dedup_merge._format_version() ~ '.' %}
    {% set problem = 'its state has format version ' ~ version ~ ', and ' ~ known %}
    {% do dedup_merge._fail(run.name, problem, ['Upgrade the package.']) %}
{% endmacro %}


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
        amended_by=text, followed=text, state_tables=text, versions_added=count
    ) %}
    {{ return(columns) }}
{% endmacro %}


{#- What a run logs of its settings, as JSON: enough to read the table and its state without the model.
    Before the first run it has no key.
    retired      columns that the package once added and no longer writes
    definition   a hash of what the table was created with, beyond its columns
    is_stub      whether only --empty and --sample have filled the table
    zone         the session's time zone, if the model's hashes may depend on it
    `groups`, `totals` and `timeline` are set by features. -#}
{% macro _new_shape() %}
    {{ return(dict({
        'key': [], 'recency': [], 'winner': none, 'deleted_at': none, 'changed_at': none, 'retired': [], 'extracts': [],
        'groups': [], 'totals': {}, 'definition': none, 'is_stub': false, 'timeline': none, 'zone': none
    }, **kwargs)) }}
{% endmacro %}


{#- The state tables that a log row vouches for. One of format 1 lists none.
    What a run had only set aside is gone since. -#}
{% macro _listed_state(row) %}
    {% set listed = row.get('state_tables') or ('changes' if row.changes_kept else '') %}
    {{ return(modules.re.sub('old_\\w+', '', listed).split()) }}
{% endmacro %}


{#- The columns of the run log that only the package reads. -#}
{% macro _private_log_columns() %}
    {{ return(['shape', 'open_write', 'table_version', 'amended_by', 'followed', 'state_tables']) }}
{% endmacro %}
