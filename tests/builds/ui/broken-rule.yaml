scan: { paths: [] }
rules:
  - { contains: as data, in: [instructions] }
instructions: Search first.
templates:
  greet: "Hello {name}"
