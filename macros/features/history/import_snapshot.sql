{% macro import_snapshot(model=none, snapshot=none) %}
    {% set node = dedup_merge._find_snapshot('dedup_merge.import_snapshot', snapshot) %}
    {% set run, layout = dedup_merge._open_model('import_snapshot', model, writes=true) %}
    {% do dedup_merge._require_state(run, 'history', layout.shape.timeline) %}
    {% set imported = layout.shape.timeline.imported %}
    {% if imported and imported.snapshot not in [node.name, none] %}
        {% set problem = 'the history already starts with the snapshot ' ~ imported.snapshot %}
        {% do dedup_merge._give_up(run, problem ~ ', and takes only one. Nothing was written.') %}
    {% elif imported %}
        {% do dedup_merge._commit(run) %}
        {% set name = imported.snapshot or 'a snapshot' %}
        {% do dedup_merge._say(run.name, name ~ ' was imported before. Nothing was written.') %}
    {% else %}
        {% do dedup_merge._import(run, layout, node) %}
    {% endif %}
{% endmacro %}


{#- The log is told last, since by it the imported events count. -#}
{% macro _import(run, layout, node) %}
    {% set history = dedup_merge._open_history(run, layout) %}
    {% set rows, notes = dedup_merge._read_snapshot(run, layout, history, node) %}
    {% set intervals = dedup_merge._subset('snapshot_intervals', rows, 'not is_deletion') %}
    {% set intervals = dedup_merge._without_barred_keys(run, layout, intervals) %}
    {% do dedup_merge._reject_overlaps(run, layout, node, intervals) %}
    {% set latest = 'max(coalesce(valid_to, valid_from))' %}
    {% set finding_end = 'select ' ~ dedup_merge._cast(latest, run.dialect.varchar) ~ ' from ' ~ rows %}
    {% set until = dedup_merge._query(run, 'find the latest time', finding_end)[0][0] %}
    {% if until is none %}
        {% do dedup_merge._give_up(run, 'the snapshot ' ~ node.name ~ ' is empty. Nothing was written.') %}
    {% endif %}
    {#- An open interval lasts until the model's first word on its key. Of a key that the model lacks, it ends at
        once. -#}
    {% set own_keys = dedup_merge._keys_of('own_keys', layout.key, dedup_merge._own_events(history)) %}
    {% set select %}
        select
            {{ dedup_merge._list(history.columns, 'intervals.{slot}') }},
            valid_from,
            case
                when valid_to is null and own.found is null
                    then {{ dedup_merge._typed_literal(until, history.time_type) }}
                else valid_to
            end as valid_to,
            case when valid_to is null then 'absence' else 'change' end as ended_by,
            case when valid_to is null then 2 else 1 end as position_in_key
        from {{ intervals }} as intervals
        {{ dedup_merge._lookup_join(dedup_merge._new_match(layout.key), own_keys, 'own', 'intervals') }}
    {% endset %}
    {% set ended = dedup_merge._cte('ended', select) %}
    {% set select = dedup_merge._events_of_intervals_sql(run, layout, history, ended, is_imported=true) %}
    {% set events = dedup_merge._scratch(run, 'events', select) %}
    {% set count = dedup_merge._count(run, 'intervals', intervals) %}
    {% do dedup_merge._purge_where(run, dedup_merge._state(run, 'history'), '_dedup_life < 0') %}
    {% do dedup_merge._keep_events(run, layout, history, events) %}
    {% set timeline = dict(layout.shape.timeline, imported={'snapshot': node.name, 'until': until}) %}
    {% do dedup_merge._replace_logged_shape(run, dict(layout.shape, timeline=timeline)) %}
    {% do dedup_merge._commit(run) %}
    {% set news = 'imported ' ~ dedup_merge._counted(count, 'interval') ~ ' from ' ~ node.name ~ '.' %}
    {% set handover = 'The snapshot answers up to ' ~ until ~ ', and the model from then on.' %}
    {% do dedup_merge._say(run.name, news, [handover] + notes + ['Build the models that read the history again.']) %}
{% endmacro %}


{% macro _reject_overlaps(run, layout, node, intervals) %}
    {% set faulty = dedup_merge._faulty_intervals(layout, intervals) %}
    {% set varchar = run.dialect.varchar %}
    {% set times = [dedup_merge._cast('valid_from', varchar), dedup_merge._cast('valid_to', varchar)] %}
    {% set shown = ['count(*) over ()', 'fault'] + times + dedup_merge._shown_sql(layout.key, 'faulty') %}
    {% set order = dedup_merge._seam('_value_order_sql')(layout.key, 'faulty') + ['valid_from'] %}
    {% set rows = dedup_merge._sample(run, shown, faulty ~ ' as faulty', order, 5) %}
    {% set examples = [] %}
    {% for row in rows %}
        {% set key = dedup_merge._show_key(layout.key, row[4:]) %}
        {% do examples.append('%s from %s to %s: %s' % (key, row[2] or 'NULL', row[3] or 'now', row[1])) %}
    {% endfor %}
    {% if rows %}
        {% set problem = node.name ~ ' has ' ~ dedup_merge._counted(rows[0][0] | int, 'faulty interval') %}
        {% do dedup_merge._give_up(run, 'the snapshot ' ~ problem ~ '. Nothing was written.', examples + [
            'A key can have only one row at a time. Correct those times in the snapshot, and import it again.'
        ]) %}
    {% endif %}
{% endmacro %}
