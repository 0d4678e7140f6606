{#- The shape is what a run logs of its settings: enough to read the table and its state without the model. -#}
{% macro _shape(run) %}
    {% set totals = {} %}
    {% for name, total in run.settings.control_totals.items() %}
        {% do totals.update({name: total.as_written}) %}
    {% endfor %}
    {{ return({
        'key': dedup_merge._names(run.key | sort(attribute='name')),
        'recency': dedup_merge._names(run.recency),
        'winner': run.settings.winner,
        'deleted_at': run.deleted_at.name if run.deleted_at else none,
        'changed_at': run.changed_at.name if run.changed_at else none,
        'retired': run.retired,
        'extracts': dedup_merge._names([run.extracted_at] + run.scope | sort(attribute='name')) if run.extracted_at else [],
        'groups': dedup_merge._names(run.groups),
        'totals': totals,
        'definition': dedup_merge._definition(run) if run.is_fresh else run.shape.get('definition'),
        'is_stub': run.settings.is_partial and (run.is_fresh or run.shape.get('is_stub', false))
    }) }}
{% endmacro %}


{#- What the table was created with, beyond its columns. -#}
{% macro _definition(run) %}
    {{ return(local_md5((get_table_columns_and_constraints() if run.settings.has_contract else '') ~ (config.get('unlogged') or false))) }}
{% endmacro %}


{% macro _names(columns) %}
    {{ return(columns | map(attribute='name') | list) }}
{% endmacro %}


{#- Refuses settings under which the stored rows would mean something else, and notes which state they outdate. -#}
{% macro _compare_shapes(run) %}
    {% set old, new = run.shape, dedup_merge._shape(run) %}
    {% set changed = {} %}
    {% for part, option in {'key': 'unique_key', 'recency': 'dedup_recency', 'winner': 'dedup_winner', 'deleted_at': 'dedup_deleted_at_column'}.items()
        if old and not run.is_fresh and old[part] | lower != new[part] | lower and none not in [old[part], new[part]] %}
        {% do changed.update({part: option ~ ' changed from ' ~ tojson(old[part]) ~ ' to ' ~ tojson(new[part])}) %}
    {% endfor %}
    {% if old and not run.is_fresh and (not old.deleted_at) != (not new.deleted_at) %}
        {% do changed.update(dedup_merge._rows_changing_sides(run)) %}
    {% endif %}
    {% if changed and not run.settings.force %}
        {% do dedup_merge._refuse(run, [{
            'problem': (changed.values() | join('; ')) ~ '. The stored rows were decided under the old settings.',
            'details': [
                'Run once with ' ~ dedup_merge._force_hint(run) ~ ' to keep the table. That drops its kept changes'
                    ~ (' and remembered deletes' if changed | reject('equalto', 'deleted_at') | list else '')
                    ~ (', and removes all but one of the rows that then share a key.' if 'key' in changed else '.'),
                dedup_merge._full_refresh_hint()
            ]
        }]) %}
    {% endif %}

    {% set outdated = {
        'deletes': changed | reject('equalto', 'deleted_at') | list,
        'extracts': new.extracts and old.get('extracts') != new.extracts,
        'changes': changed or run.dropped or not run.settings.change_log_runs,
        'groups': old.get('groups') != new.groups
    } %}
    {% do run.update(is_reshaped=changed | length > 0, has_new_key=old and old.key != new.key, outdated=[]) %}
    {% for suffix, is_outdated in outdated.items() if suffix in run.state and (is_outdated or run.is_fresh) %}
        {% do run.outdated.append(suffix) %}
    {% endfor %}
{% endmacro %}


{#- Starting or ceasing to tombstone is harmless while the column holds no time. -#}
{% macro _rows_changing_sides(run) %}
    {% set column = run.deleted_at or dedup_merge._former_tombstone_column(run, run.columns + run.dropped) %}
    {% set rows = column and not column.is_new
        and dedup_merge._count('(select 1 as marked from ' ~ run.target ~ ' where ' ~ column.quoted ~ ' is not null)') %}
    {% if not rows %}
        {{ return({}) }}
    {% elif run.deleted_at %}
        {{ return({'deleted_at': column.name ~ ' already holds a time in ' ~ dedup_merge._counted(rows, 'live row') ~ ', which would become tombstones'}) }}
    {% endif %}
    {{ return({'deleted_at': 'the model no longer tombstones, so ' ~ dedup_merge._counted(rows, 'tombstone') ~ ' would count as live'}) }}
{% endmacro %}
