scan: { types: [Notes] }
templates:
  greet: "Hello {name}"
workflows:
  follow:
    description: Follow the index
    steps:
      - parallel:
          - { id: index, tool: note_read, with: { id: index } }
          - { tool: note_read, with: { id: "{step.index}" } }
