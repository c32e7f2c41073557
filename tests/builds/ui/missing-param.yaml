scan: { types: [Notes] }
templates:
  greet: "Hello {name}"
workflows:
  open:
    description: Read a note
    steps:
      - tool: note_read
