scan: { types: [Twins] }
templates:
  greet: "Hello {name}"
