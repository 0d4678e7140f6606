{#- What a rename of columns means to a history, beyond the columns of its events. -#}
{% macro _rename_in_history(run, renaming) %}
    {% set reserved = dedup_merge._history_names() if 'history' in run.session.state else [] %}
    {% set renaming = dict(renaming, reserved=renaming.reserved + reserved) %}
    {% set mark = dedup_merge._unsent_mark %}
    {% set renaming = dedup_merge._with_renamed_marks(run, renaming, 'history', '_dedup_unsent', mark) %}
    {{ return(dedup_merge._with_renamed_shapes(renaming, dedup_merge._with_renamed_timeline)) }}
{% endmacro %}


{% macro _with_renamed_timeline(renaming, shape) %}
    {% if not shape.timeline %}
        {{ return(shape) }}
    {% endif %}
    {% set timeline, earlier = dedup_merge._new_timeline(**shape.timeline), [] %}
    {% for last_run, uncompared in timeline.earlier %}
        {% do earlier.append([last_run, dedup_merge._renamed(renaming, uncompared)]) %}
    {% endfor %}
    {% set uncompared = dedup_merge._renamed(renaming, timeline.uncompared) %}
    {{ return(dict(shape, timeline=dict(timeline, uncompared=uncompared, earlier=earlier))) }}
{% endmacro %}
