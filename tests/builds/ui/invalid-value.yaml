scan: { paths: [] }
templates:
  greet:
    template: {name}
