{#- What a rename of columns means to a history, beyond the columns of its events. -#}
{% macro _rename_in_history(run, renaming) %}
    {% set reserved = dedup_merge._history_names() if 'history' in run.session.state else [] %}
    {% set renaming = dict(renaming, reserved=renaming.reserved + reserved) %}
    {{ return(dedup_merge._with_renamed_shapes(renaming, dedup_merge._with_renamed_timeline)) }}
{% endmacro %}


{% macro _with_renamed_timeline(renaming, shape) %}
    {% if not shape.timeline %}
        {{ return(shape) }}
    {% endif %}
    {% set uncompared = dedup_merge._renamed(renaming, shape.timeline.uncompared) %}
    {{ return(dict(shape, timeline=dict(shape.timeline, uncompared=uncompared))) }}
{% endmacro %}
