scan: { paths: [] }
rules:
  - { sections: [background], in: [templates.greet] }
templates:
  greet: "Hello {name}"
