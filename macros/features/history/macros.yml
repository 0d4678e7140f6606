version: 2

macros:
  - name: history
    description: A model's history, as a relation with one row for each interval in which a key had the same values.
    arguments:
      - {name: relation, type: relation, description: The model's ref.}

  - name: as_of
    description: The rows that a model's history has for one moment, as a relation.
    arguments:
      - {name: relation, type: relation, description: The model's ref.}
      - {name: time, type: any, description: "SQL for the moment, or a time in ISO form."}

  - name: import_snapshot
    description: An operation that puts a dbt snapshot's intervals before those of a model's history.
    arguments:
      - {name: model, type: string, description: The model's name.}
      - {name: snapshot, type: string, description: The snapshot's name.}
