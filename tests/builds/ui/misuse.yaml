scan: { paths: [] }
templates:
  review:
    arguments:
      code: The code
      language: { values: [rust, python] }
      limit: { type: integer, default: 5 }
    template: "{limit} faults in {language}: {code}"
