"""A case that was edited after it was recorded gives no verdict."""

import pytest
import yaml
from support import r_value

GOOD = {"mine": {"n_obs": 10}}


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("data.csv", "4,9", "4,10"),
        ("new-data.csv", "4.5", "4.6"),
        ("case.yaml", "formula: y ~ x", "formula: y ~ 0 + x"),
        ("case.yaml", "level: 0.95", "level: 0.9"),
        ("case.yaml", repr(r_value("ad-spend", "sigma")[0]), "2.5"),
        ("case.yaml", "\n  bic:", "\n  # bic:"),
    ],
)
def test_an_edit_is_exit_2(cli, own_case, name, old, new):
    text = (own_case / name).read_text()
    assert old in text
    (own_case / name).write_text(text.replace(old, new))
    for words in (["compare", GOOD], ["run"], ["show", "mine"], ["export", "out"]):
        ran = cli(*words, "--fixtures", "cases")
        assert (ran.code, "record it again" in ran.err) == (2, True)


def test_the_description_the_layout_and_line_endings_are_free(cli, own_case):
    description = yaml.safe_load((own_case / "case.yaml").read_text())
    (own_case / "case.yaml").write_text(yaml.safe_dump(description | {"purpose": "Ours", "tags": ["ours"]}))
    for name in ("case.yaml", "data.csv", "new-data.csv"):
        (own_case / name).write_bytes((own_case / name).read_bytes().replace(b"\n", b"\r\n"))
    assert cli("run", "--fixtures", "cases", "--tag", "ours", "--require", "*").code == 0


def test_a_case_opens_without_libyaml(cli, own_case, monkeypatch):
    monkeypatch.setattr(yaml, "__with_libyaml__", False)
    monkeypatch.delattr(yaml, "CBaseLoader")
    assert cli("compare", GOOD, "--fixtures", "cases").code == 0
