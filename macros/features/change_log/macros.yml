version: 2

macros:
  - name: changes
    description: A model's kept rows from before and after each change, as a relation.
    arguments:
      - {name: relation, type: relation, description: The model's ref.}

  - name: undo
    description: An operation that reverts the last applied run that changed something.
    arguments:
      - {name: model, type: string, description: The model's name.}
