scan: { paths: [] }
templates:
  greet: |
    Hello
    {#each names}
    {name}
