scan: { paths: [] }
templates:
  greet: { file: greet.md }
