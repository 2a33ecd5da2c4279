"""`fracas schema`."""

import json


def schema() -> None:
    """Print the JSON Schema of scenario files, for an editor."""
    from fracas.scenario.schema import json_schema

    print(json.dumps(json_schema(), indent=2))
