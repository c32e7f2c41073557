scan: { paths: [] }
templates:
  review:
    description: The template of the benchmark
    template: "Review this {language} code for {author}, and list its faults:\n{code}\nBe brief."
