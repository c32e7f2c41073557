"""Drives the example server with the Python SDK's client. Takes the path of the binary."""

import asyncio
import sys
import tempfile
from typing import Literal

from mcp import Client, MCPError, StdioServerParameters
from mcp.types import (
    INVALID_PARAMS,
    EmbeddedResource,
    ImageContent,
    PromptReference,
    TextContent,
    TextResourceContents,
)


async def drive(binary: str, mode: Literal["auto", "legacy"], revision: str) -> None:
    with tempfile.TemporaryDirectory() as notes:
        server = StdioServerParameters(command=binary, args=["--root", notes, "--workflow-tools"])
        async with Client(server, mode=mode) as client:
            assert client.protocol_version == revision, client.protocol_version
            assert f"They live in `{notes}`." in (client.instructions or "")
            await use_tools(client)
            await use_prompts(client)
    print(f"{mode}: {revision} passes")


async def use_tools(client: Client) -> None:
    tools = {tool.name: tool for tool in (await client.list_tools()).tools}
    assert "Examples:\n- notes.search" in (tools["run"].description or "")
    written = await client.call_tool("run", {"command": 'notes.write(id="a b", body="Milk")'})
    assert not written.is_error, written
    report = await client.call_tool("sum_up", {"query": "milk"})
    assert report.structured_content["steps"][1]["result"] == "Milk", report


async def use_prompts(client: Client) -> None:
    assert "archive_note" in [prompt.name for prompt in (await client.list_prompts()).prompts]
    note, request = (await client.get_prompt("explain_note", {"id": "a b", "reader": "expert"})).messages
    assert isinstance(note.content, EmbeddedResource) and isinstance(note.content.resource, TextResourceContents)
    assert (note.content.resource.uri, note.content.resource.text) == ("notes://a%20b", "Milk")
    assert isinstance(request.content, TextContent) and "an expert" in request.content.text
    picture = (await client.get_prompt("new_note", {"topic": "tea"})).messages[0].content
    assert isinstance(picture, ImageContent) and picture.mime_type == "image/png"

    offered = await client.complete(PromptReference(name="explain_note"), {"name": "reader", "value": "e"})
    assert offered.completion.values == ["expert"]
    try:
        await client.get_prompt("explain_note")
    except MCPError as refusal:
        assert refusal.code == INVALID_PARAMS and "`id`" in refusal.message
    else:
        raise AssertionError("a missing argument was accepted")


if __name__ == "__main__":
    asyncio.run(drive(sys.argv[1], "auto", "2026-07-28"))
    asyncio.run(drive(sys.argv[1], "legacy", "2025-11-25"))
