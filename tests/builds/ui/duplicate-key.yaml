scan: { paths: [] }
templates:
  greet: "Hello {name}"
  greet: "Hi {name}"
