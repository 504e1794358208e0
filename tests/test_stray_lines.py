"""A line that was meant as an answer and cannot be used fails the run. A log does not."""

import json
import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import r_values

import regcheck
from regcheck.cli.main import run

GOOD = '{"ad-spend": {"n_obs": 10}}'


def printing(cli, text, *flags):
    Path("lines").write_text(f"{GOOD}\n{text}\n", "utf-8")
    return cli("run", "--case", "ad-spend", *flags, "--", "cat", "lines")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"ad-spend":{"sigma":nan,"coefficients":[999,999]}}', "bare word 'nan'"),
        ('{"ad-spend":{"sigma":-nan}}', "bare word '-nan'"),
        ('{"ad-spend":{"sigma":inf}}', "bare word 'inf'"),
        ('{"ad-spend":{"sigma":NA}}', "bare word 'NA'"),
        ('{"ad-spend":{"sigma":.5}}', "bare word '.5'"),
        ('{"ad-spend":{"sigma":1.#QNAN}}', "bare word '1.#QNAN'"),
        ('{"ad-spend":{"sigma":2,6}}', "cannot be used"),
        ('{"ad-spend":{"sigma":9,"sigma":8}}', "twice"),
        ("{'ad-spend': {'sigma': 999}}", "double quotes"),
        ('{"ad-spnd":{"sigma":999}}', "Did you mean ad-spend"),
        ('{"ad-spnd":{"sigma":999},"elapsed":0.1}', "Did you mean ad-spend"),
        ('{"undefined":{"sigma":999}}', "no case 'undefined'"),
        ('{"":{"slope":999}}', "no case ''"),
        ('{"ad-spnd":{"sigma":nan}}', "bare word 'nan'"),
        ('{"ad-spend":{"rank":2},"ad-spnd":{"sigma":999}}', "no case 'ad-spnd'"),
        ('{"ad-spend":{"sigma":99', "cut short"),
        ('{"ad-sp', "cut short"),
        ('{"ad-sp\nend":{"sigma":999}}', "several lines"),
        ('{"ad-sp\nwarning: slow\nend":{"sigma":999}}', "several lines"),
        (json.dumps({"ad-spend": {"sigma": 999}}, indent=2), "several lines"),
        (json.dumps({"ad-spnd": {"sigma": 999}}, indent=2), "several lines"),
        ('fitting...{"ad-spend":{"sigma":999}}', "other text"),
        ('{"ad-spend":{"sigma":999}} done', "other text"),
        ('{"level":"info"}{"ad-spend":{"sigma":999}}', "cannot be used"),
        ('[{"ad-spend":{"sigma":999}}]', "cannot be used"),
        ('{"ad-spend":[{"sigma":999}]}', "not of the form"),
        ('{"case":"ad-spend","sigma":999}', "not of the form"),
        ('{"case":"ad-spend","results":{"sigma":999}}', "not of the form"),
        ('{"results":{"ad-spend":{"sigma":999}}}', "not of the form"),
        ('{"sigma":999}', "not of the form"),
    ],
)
def test_an_unusable_answer_fails(cli, text, said):
    ran = printing(cli, text, "-o", "saved.json", "--report", "r.json", "--report", "r.xml", "--report", "r.md")
    assert ran.code == 1
    assert "1 match" in ran.out or "2 match" in ran.out
    for report in (ran.out, Path("r.xml").read_text(), Path("r.md").read_text()):
        assert said in report
    assert cli("compare", "saved.json", "--baseline", "r.json").code == 1


@pytest.mark.parametrize(
    "text",
    [
        "fitting ad-spend: sigma = 2.6, rank 2",
        'ad-spend: {"sigma": 2.6}',
        'loading "ad-spend": done',
        'working on "ad-spend":',
        "{progress} 50%",
        "{",
        "}",
        '{"level":"info","msg":"fitted","case":"ad-spend","n_obs":10,"sigma":2.6}',
        '{"level":"error","error":{"message":"retrying"},"stats":{"rank":2}}',
        '{"level":"info","ad-spend":{"elapsed":0.1}}',
        '{"level":"info","meta":{"name":"logger"}}',
        '{"level":"debug","msg":"sent {\\"ad-spend\\":{\\"sigma\\":2.6}}"}',
        '{"level":"debug","loss":nan,"stats":{"sigma":2}}',
        '{"case":"ad-spend","elapsed":0.1}',
        'INFO {"ad-spend":{"elapsed":0.1}}',
        '{"ad-spend":0.003}',
        '{"debug":{"rank":2}}',
        '{"solver":{"rank":2,"iterations":3}}',
        '{"error":"could not open the cache"}',
        'INFO {"event":"fit","stats":{"sigma":2.6}}',
        'INFO fit {"rank": 2}',
        json.dumps({"level": "info", "fit": {"sigma": 2.6}}, indent=2),
        f"DEBUG sending {GOOD}",
        "DEBUG {'ad-spend': {'n_obs': np.int64(10)}}",
        'got {"case": "ad-spend", "data": {"rank": [1, 2',
        '{"amazon":{"sigma":nan}}',
    ],
)
def test_a_log_is_harmless(cli, text):
    ran = printing(cli, text)
    assert ran.code == 0
    assert ran.out.startswith("cat lines against")


NAMES = ["sigma", "coefficients", "r_squared", "p_values", "residuals", "n_obs"]
IDS = ["ad-spend", "amazon"]


def damaged(text, damage, at):
    return {
        "nothing": text,
        "cut": text[:at],
        "split": f"{text[:at]}\n{text[at:]}",
        "log inside": f"{text[:at]}warning: slow\n{text[at:]}",
        "add a quote": f'{text[:at]}"{text[at:]}',
        "lose a quote": text[:at] + text[at:].replace('"', "", 1),
        "lose a character": text[:at] + text[at + 1 :],
        "prefix": f"fitting... {text}",
    }[damage]


@settings(max_examples=200)
@given(
    st.sampled_from(IDS),
    st.sampled_from(NAMES),
    st.sampled_from(
        ["nothing", "cut", "split", "log inside", "add a quote", "lose a quote", "lose a character", "prefix"]
    ),
    st.integers(0, 24) | st.integers(0, 500),
    st.sampled_from(["", "", "exit 1", "kill -9 $$"]),
    st.sampled_from(["first", "last", "csv"]),
)
def test_a_spoilt_value_never_passes_however_the_channel_is_damaged(tmp_path_factory, id, name, damage, at, end, where):
    """The spoilt value has a line to itself, so that losing that line would leave a run that passes."""
    values = {each: {key: r_values(regcheck.case(each))[key] for key in NAMES} for each in IDS}
    spoilt = values[id].pop(name)
    spoilt[0] = 987654321
    if where == "csv":
        lines = ["case,quantity,label,value,note", *(f"{each},rank,,2," for each in IDS)]
        line = f'"{id}","sigma",,987654321,"a note"'
    else:
        lines, line = [json.dumps({each: part}) for each, part in values.items()], json.dumps({id: {name: spoilt}})
    line = damaged(line, damage, at % len(line))
    if "9876" not in line.replace("warning: slow", "").replace("\n", "").replace('"', ""):
        return
    lines.insert(0 if where == "first" else len(lines), line)
    path = os.path.join(tmp_path_factory.getbasetemp(), "damaged")
    Path(path).write_text("\n".join(lines))
    selection = [word for each in IDS for word in ("--case", each)]
    assert run(["compare", path, *selection]) != 0
    if where != "csv":
        assert run(["run", *selection, "-o", path + ".saved", "--", "sh", "-c", f'cat "$0"; {end}', path]) != 0
        assert run(["compare", path + ".saved", *selection]) != 0
