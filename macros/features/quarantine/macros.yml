version: 2

macros:
  - name: quarantine
    description: The rows that a model holds back, each with the rules that it breaks, as a relation.
    arguments:
      - {name: relation, type: relation, description: The model's ref.}
