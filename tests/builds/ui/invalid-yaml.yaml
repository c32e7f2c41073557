instructions: Note: search first
templates:
  greet: "Hello {name}"
