{#- An amendment changes a table or its state outside a run's change set, as an operation, a repair, a schema change
    or a hook does. It is noted in `amended_by` of the newest log row, by which the log's readers learn of it.
    The note is the amendment's name while it may still write, and ends in a token once it is over. -#}


{#- Ahead of the first write, so that one which is cut off is not missed. A run's own log row ends its amendment. -#}
{% macro _begin_amendment(run, name) %}
    {% do dedup_merge._note_amendment(run, name) %}
{% endmacro %}


{% macro _end_amendment(run, name) %}
    {% do dedup_merge._note_amendment(run, name ~ ' #' ~ run.token) %}
{% endmacro %}


{#- The note for a run's own log row, which tells of its hooks even after they are gone from the model. -#}
{% macro _amendment_by_hooks() %}
    {% set may_write = dedup_merge._may_write_rows(model, dedup_merge._hooks_of(model)) %}
    {{ return('hook that may write rows #' ~ invocation_id if may_write else none) }}
{% endmacro %}


{#- No reader relies on a log that lacks the column. -#}
{% macro _note_amendment(run, note) %}
    {% if 'amended_by' in run.session.log_columns and run.past.newest_number %}
        {% set assignment = 'amended_by = ' ~ dedup_merge._literal(note) %}
        {% do dedup_merge._update_log(run, assignment, 'run_number = ' ~ run.past.newest_number) %}
    {% endif %}
{% endmacro %}
