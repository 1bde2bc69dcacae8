import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offworld.core.errors import Malformed
from offworld.core.tools import Tool, read_arguments

STEP = {
    "type": "object",
    "properties": {
        "kind": {"type": "string", "enum": ["go", "stay"]},
        "sure": {"type": "boolean"},
        "text": {"type": "string"},
    },
    "required": ["kind"],
}
TOOL = Tool(
    "act",
    "Acts.",
    {
        "type": "object",
        "properties": {"turn": {"type": "integer"}, "steps": {"type": "array", "items": STEP}},
        "required": ["turn"],
    },
)
CLEAN = {"turn": 3, "steps": [{"kind": "go", "sure": False}]}


@pytest.mark.parametrize(
    "sent",
    [
        CLEAN,
        json.dumps(CLEAN),
        f"```json\n{json.dumps(CLEAN)}\n```",
        {"turn": "3", "steps": json.dumps(CLEAN["steps"])},
        {"turn": 3.0, "steps": [json.dumps(CLEAN["steps"][0])]},
        {"turn": " 3 ", "steps": {"kind": "GO", "sure": "false"}},
        {"turn": 3, "steps": [{"kind": "go", "sure": "False", "text": None, "other": None}]},
        {"turn": 3, "steps": [{"kind": "go", "sure": 0, "text": ""}]},
    ],
)
def test_arguments_as_clients_send_them_read_as_clean_ones(sent):
    assert json.dumps(read_arguments(TOOL, sent)) == json.dumps(CLEAN)


@pytest.mark.parametrize(
    ("sent", "words"),
    [
        ({}, "turn is missing"),
        ({"turn": 2.5}, "turn must be a whole number"),
        ({"turn": True}, "turn must be a whole number"),
        ({"turn": 10**40}, "turn must be a whole number"),
        ({"turn": 1, "step": []}, 'Unknown field "step". Valid fields: turn, steps'),
        ({"turn": 1, "steps": [{}]}, "steps[0].kind is missing. It must be one of: go, stay"),
        ({"turn": 1, "steps": [{"kind": "fly"}]}, "steps[0].kind must be one of: go, stay"),
        ({"turn": 1, "steps": [{"kind": "go", "sure": "maybe"}]}, "steps[0].sure must be true or false"),
        ({"turn": 1, "steps": [{"kind": "go", "text": []}]}, "steps[0].text must be text"),
        ({"turn": 1, "steps": 4}, "steps must be an array"),
        ({"turn": 1, "steps": "[" * 50_000}, "steps is not valid JSON"),
        ('{"turn": ', "arguments is not valid JSON"),
    ],
)
def test_a_malformed_call_names_the_field(sent, words):
    with pytest.raises(Malformed) as caught:
        read_arguments(TOOL, sent)
    assert words in str(caught.value)
    assert len(str(caught.value)) < 200


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.just("go"),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["turn", "steps", "kind", "sure", "text"]), inner),
    max_leaves=8,
)


@pytest.mark.slow
@given(VALUES)
def test_any_json_is_either_malformed_or_reads_to_a_clean_value(steps):
    with suppress(Malformed):
        typed = read_arguments(TOOL, {"turn": 1, "steps": steps})
        assert read_arguments(TOOL, typed) == typed
