scan: { paths: [] }
vars: { root: the "notes" folder, unset: null }
fragments: { sign: "-- {text}" }
tools:
  first: { declared: true, description: "One{#if feature.off} and a half{/if}. Two." }
  second: { declared: true }
templates:
  every-kind:
    description: "Quotes \" \\ */ and\n```\nfences\n```"
    arguments: &arguments
      text: Required text
      type: { type: integer }
      prNumber: { type: number }
      self: { type: boolean }
      items: { type: list }
      language: { values: [rust, c++, "1.10", "11.0", Self, 日本語] }
      maybe: { required: false }
      kept: { required: false, allow_empty: true, default: fallback }
      limit: { type: integer, default: -5 }
      ratio: { type: number, default: 0.5 }
      flag: { type: boolean, required: false }
      more: { type: list, default: [a, b] }
      tone: { values: [dry, warm], default: dry }
    template: &body |
      # Values
      {text}|{type}|{prNumber}|{self}|{items}|{language}|{maybe}|{kept}|{limit}|{ratio}|{flag}|{more}|{tone}
      {#if maybe}
      ## Maybe
      {{{maybe}}} {> sign}
      {else}
      {#unless self}not self{/unless}
      {/if}
      {#each items}
      - {this}{#if this == "a"}!{/if}{#each more} ({this}){/each}
      {/each}
      {#if language == "c++"}++{/if}{#if limit == "-5"}default{/if}{#if kept}kept{/if}{#if flag}flag{/if}{#if text}text{/if}
      {var.root}{#if var.unset}unset{/if}{#if feature.on} on{/if}{#if feature.off} off{/if}{#if tool.first} {tool.first}{/if}
      {section.tools}
  as_xml: { description: d, format: xml, arguments: *arguments, template: *body }
  turns:
    description: d
    messages:
      - { role: user, content: "Hello {text}" }
      - { role: assistant, content: { type: resource, uri: "notes://x{text}/{items}", text: "{#each items}{this};{/each}" } }
      - { role: user, content: { type: resource_link, uri: "{text}", name: "n {text}" } }
  match: "No arguments{#if feature.on}, on{/if}{#if feature.off}, off{/if}"
  args: "{out}{args}{item}"
workflows:
  flow:
    description: d
    arguments: *arguments
    steps:
      - id: a
        tool: [first, second]
        with: { a: "{maybe}", b: "{flag}", c: "{text}", d: "<{items}>", e: "{items}", f: ["{type}", "{prNumber}"], g: "{kept}" }
      - { tool: second, with: { a: "{step.a} {more} {tone}", b: "{limit}{ratio}{language}" }, when: self, note: "{text}" }
