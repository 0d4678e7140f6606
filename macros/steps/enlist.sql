{#- Returns the change set with the rosters that the run replaces, and with their counts. Nothing is written yet. -#}
{% macro _enlist(run, layout, batch, stored, suspects, changes) %}
    {% set changes = dedup_merge._with_held_rows(run, layout, batch, stored, suspects, changes) if layout.quarantine
        else changes %}
    {{ return(dedup_merge._with_waiting_keys(run, layout, batch, stored, suspects, changes)
        if run.settings.absence_grace_hours else changes) }}
{% endmacro %}
