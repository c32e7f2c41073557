scan: { paths: [] }
fragments:
  tone: "Be brief. {> style}"
  style: "Use lists. {> tone}"
templates:
  greet: "Hello {name}. {> tone}"
