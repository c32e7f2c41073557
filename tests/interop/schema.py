"""Holds files to the JSON Schema, as an editor would. Takes the schema, then the files."""

import json
import sys
from pathlib import Path

import jsonschema
import yaml

if __name__ == "__main__":
    schema = json.loads(Path(sys.argv[1]).read_bytes())
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    for path in sys.argv[2:]:
        validator.validate(yaml.safe_load(Path(path).read_bytes()))
    for mistake in ["instrucions: A", "templates: { a: { arguments: { b: { type: float } } } }"]:
        assert not validator.is_valid(yaml.safe_load(mistake)), mistake
    print(f"{len(sys.argv) - 2} files fit the schema")
