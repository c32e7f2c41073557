scan: { paths: [] }
templates:
  greet: "Hello {name}"
  Greet: "Hi {name}"
