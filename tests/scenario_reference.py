"""The key tables of docs/scenarios.md, made from the schema. Run this file to rewrite them."""

import json
import re
from pathlib import Path

from fracas.scenario.schema import json_schema

PAGE = Path(__file__).parents[1] / "docs" / "scenarios.md"
MARKED = re.compile(r"(<!-- keys of (\w+) -->\n).*?(<!-- end of keys -->)", re.DOTALL)


def refreshed(page):
    schema = json_schema()
    models = schema["$defs"] | {"Plan": schema}
    return MARKED.sub(lambda mark: mark[1] + table(models[mark[2]]) + mark[3], page)


def table(model):
    lines = ["| Key | Value | Default | Meaning |", "|---|---|---|---|"]
    for key, field in model["properties"].items():
        default = "required" if key in model.get("required", ()) else ""
        if field.get("default") not in (None, "", [], {}):
            default = f"`{json.dumps(field['default'])}`"
        lines.append(f"| `{key}` | {value(field)} | {default} | {field['description']} |")
    return "\n".join(lines) + "\n"


def value(field):
    if "anyOf" in field:
        return " or ".join(map(value, field["anyOf"]))
    if words := field.get("enum", [field["const"]] if "const" in field else []):
        return ", ".join(f'`"{word}"`' for word in words)
    if "prefixItems" in field:
        return "pair of numbers"
    nouns = {"array": "list", "object": "table", "string": "text", "boolean": "true or false"}
    kind = field.get("type", "object")
    return nouns.get(kind, kind) + span(field)


def span(field):
    limit = f" to {field['maximum']:,.9g}" if field.get("maximum", 1e30) < 1e30 else ""
    if "exclusiveMinimum" in field:
        return f" above {field['exclusiveMinimum']:g}{limit and ', up' + limit}"
    return f" from {field['minimum']:g}{limit}" if "minimum" in field else ""


if __name__ == "__main__":
    PAGE.write_text(refreshed(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
