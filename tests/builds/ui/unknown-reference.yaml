scan: { paths: [] }
vars: { root: here }
instructions: Notes live in {var.roots}.
templates:
  greet: "Hello {name}"
