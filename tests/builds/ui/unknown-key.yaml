scan: { paths: [] }
instuctions: Search first.
templates:
  greet: "Hello {name}"
