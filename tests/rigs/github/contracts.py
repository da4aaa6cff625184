"""GitHub's published descriptions of its API, as `.ci/run` installs them."""

import json
from functools import cache
from pathlib import Path

RIGS = Path(__file__).parents[3] / ".rigs"
OPENAPI = RIGS / "openapi" / "api.github.com.json"
SCHEMA = RIGS / "node_modules" / "@octokit" / "graphql-schema" / "schema.graphql"
EXCERPT = Path(__file__).with_name("excerpt.graphql")


def installed():
    return OPENAPI.exists() and SCHEMA.exists()


def check_request(call, template):
    """Raises unless GitHub describes this operation, with these parameters and this body."""
    operation = _operation(call.verb, template)
    described = [_resolved(each) for each in operation.get("parameters", ())]
    schemas = {each["name"]: each["schema"] for each in described if each["in"] == "query"}
    for name, value in call.query.items():
        is_number = schemas[name].get("type") == "integer"
        _validate(int(value) if is_number else value, schemas[name])
    if call.body is not None or operation.get("requestBody", {}).get("required"):
        _validate(call.body, operation["requestBody"]["content"]["application/json"]["schema"])


def check_answer(call, template, status, body):
    """Raises unless a success is one that GitHub describes. Ours may leave fields out."""
    described = _resolved(_operation(call.verb, template)["responses"][str(status)])
    if body is not None or "content" in described:
        _validate(body, described["content"]["application/json"]["schema"], partial=True)


def _operation(verb, template):
    return _description()["paths"][template][verb.lower()]


@cache
def _description():
    return json.loads(OPENAPI.read_bytes())


def _resolved(node):
    if "$ref" not in node:
        return node
    _, _, section, name = node["$ref"].split("/")
    return _description()["components"][section][name]


def _validate(value, schema, *, partial=False):
    from openapi_schema_validator import OAS30Validator, oas30_format_checker

    key = (id(schema), partial)
    if key not in _validators:
        strict = _strict(schema, partial)
        _validators[key] = OAS30Validator(strict, format_checker=oas30_format_checker)
    _validators[key].validate(value)


_validators = {}


def _strict(schema, partial):
    """The schema with its references filled in, refusing keys that it does not name."""
    schema = dict(_resolved(schema))
    schema.pop("discriminator", None)
    if partial:
        schema.pop("required", None)
    if parts := schema.pop("allOf", None):
        properties = [_resolved(part).get("properties", {}) for part in parts]
        schema["properties"] = {name: each for part in properties for name, each in part.items()}
    if choices := schema.pop("oneOf", None) or schema.get("anyOf"):
        schema["anyOf"] = [_strict(choice, partial) for choice in choices]
    if "items" in schema:
        schema["items"] = _strict(schema["items"], partial)
    if properties := schema.get("properties"):
        schema["properties"] = {name: _strict(each, partial) for name, each in properties.items()}
        schema["additionalProperties"] = False
    return schema
