{#- An amendment changes a table or its state without a row in the change log: an undo, a purge, an erase, a repair,
    a schema change or a hook. It is noted in `amended_by` of the newest log row, by which followers learn of it.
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


{#- No follower has a position in a log that lacks the column. -#}
{% macro _note_amendment(run, note) %}
    {% if 'amended_by' in run.session.log_columns and run.past.newest_number %}
        {% set assignment = 'amended_by = ' ~ dedup_merge._literal(note) %}
        {% do dedup_merge._update_log(run, assignment, 'run_number = ' ~ run.past.newest_number) %}
    {% endif %}
{% endmacro %}


{% macro _amendment_name(note) %}
    {{ return(note.partition(' #')[0]) }}
{% endmacro %}


{% macro _is_being_amended(log_row) %}
    {{ return(log_row.amended_by is not none and ' #' not in log_row.amended_by) }}
{% endmacro %}
