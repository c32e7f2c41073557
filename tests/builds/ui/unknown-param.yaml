scan: { types: [Notes] }
tools:
  note_read:
    params: { name: The note }
templates:
  greet: "Hello {name}"
