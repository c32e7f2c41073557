scan: { types: [Notes] }
instructions: Ask before `{tool.purge}`.
templates:
  greet: "Hello {name}"
