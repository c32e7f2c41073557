# The conformance suite fixes the names of the prompts and of their required arguments.
scan: { paths: [interop/server.rs] }
tools:
  greet: Says hello.
templates:
  test_simple_prompt:
    description: Text alone
    template: Hello.
  test_prompt_with_arguments:
    description: Text with values
    arguments:
      arg1: One value
      arg2: Another value
      order: { values: [rising, falling], default: rising }
    template: "Put {arg1} and {arg2} in {order} order."
  test_prompt_with_embedded_resource:
    description: A resource within the prompt
    arguments: { resourceUri: Its address }
    messages:
      - { role: user, content: { type: resource, uri: "{resourceUri}", mimeType: text/plain, text: Some words. } }
      - { role: user, content: Count the words. }
  test_prompt_with_image:
    description: A picture within the prompt
    messages:
      - { role: user, content: { type: image, file: ../../example-server/prompts/layout.png } }
      - { role: user, content: Describe the picture. }
