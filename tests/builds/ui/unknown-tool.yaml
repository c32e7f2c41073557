scan: { types: [Notes] }
instructions: |
  Keeps notes.
  Start with `{tool.read_note}`.
templates:
  greet: "Hello {name}"
