scan: { paths: [] }
templates:
  greet:
    arguments: { name: Who }
    template: >
      Hello,
      dear {nmae}
