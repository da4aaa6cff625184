"""The loopback GitHub notices what the real one would not accept or send."""

import pytest
from graphql import GraphQLEnumType, GraphQLScalarType, GraphQLUnionType

from tests.rigs import missing
from tests.rigs.github import TOKEN, Call, LoopbackGitHub, contracts, graph
from tests.rigs.github.rest import REPO
from transjury.github import TrackerError
from transjury.github.api import Api


@pytest.fixture(autouse=True)
def _descriptions():
    if not contracts.installed():
        missing("GitHub's API description")


@pytest.mark.parametrize(
    ("ask", "problem"),
    [
        (lambda api: api.write("POST", "issues", body="No title"), "'title' is a required"),
        (lambda api: api.write("POST", "issues", title="A", colour="red"), "'colour' was unexp"),
        (lambda api: api.write("POST", "issues/1/reactions", content="tada"), "'tada' is not"),
        (lambda api: api.get("issues/comments", sort="oldest"), "'oldest' is not"),
        (lambda api: api.get("labels", size=5), "size"),
        (lambda api: api.query("{ viewer { age } }"), "Cannot query field 'age'"),
    ],
)
def test_a_request_that_github_does_not_describe_fails_the_test(ask, problem):
    with pytest.raises(AssertionError, match=problem), LoopbackGitHub() as github:
        api = Api(TOKEN, github.name, github.api_url, f"{github.api_url}/graphql")
        with pytest.raises(TrackerError):
            ask(api)


@pytest.mark.parametrize("answer", [[{"name": 5}], [{"title": "vote"}], {"name": "vote"}])
def test_an_answer_that_github_does_not_describe_is_refused(answer):
    from jsonschema import ValidationError

    with pytest.raises(ValidationError):
        contracts.check_answer(Call("GET", "", {}, None, None, 0), REPO + "/labels", 200, answer)


def test_the_excerpt_is_part_of_the_real_schema():
    def facts(kind):
        if isinstance(kind, GraphQLScalarType | GraphQLUnionType):
            return {str(member) for member in getattr(kind, "types", ())}
        if isinstance(kind, GraphQLEnumType):
            return set(kind.values)
        return {f"{name}: {field.type}" for name, field in kind.fields.items()} | {
            f"{name}({argument}: {value.type})"
            for name, field in kind.fields.items()
            for argument, value in getattr(field, "args", {}).items()
        }

    real = graph.load_schema(contracts.SCHEMA).type_map
    for name, kind in graph.load_schema(contracts.EXCERPT).type_map.items():
        assert facts(kind) <= facts(real[name]), name
