import pytest
import yaml

from transjury.store.yaml_edit import set_key


@pytest.mark.parametrize(
    "text",
    [
        "# top\nkey:\n  - old\n\n# about b\nb: 1  # kept\n",
        "# top\nkey: [old]\nb: 1  # kept\n",
        "# top\nkey:\n# about b\nb: 1  # kept\n",
        "# top\nkey:\n- old  # why\n- older\nb: 1  # kept\n",
        "# top\nb: 1\nkey:\n- old  # kept",
        "# top\nb: 1  # kept",
        "# top\n{key: old, b: 1}  # kept\n",
        "# top\n{b: 1}  # kept\n",
    ],
)
@pytest.mark.parametrize("value", ["no", ["old", "新: x"], {"source": "en"}])
def test_one_value_changes_and_comments_stay(text, value):
    edited = set_key(text, "key", value)
    assert yaml.safe_load(edited) == {"key": value, "b": 1}
    assert all(comment in edited for comment in ("# top", "# kept"))
    assert ("# about b" in edited) == ("# about b" in text)
