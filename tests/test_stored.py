"""What users stored with a release must open in every later one. No file under stored/ is ever edited."""

import json

import pytest
from support import ROOT, checks

import regcheck


@pytest.mark.parametrize("folder", sorted((ROOT / "tests" / "stored").iterdir()), ids=lambda folder: folder.name)
def test_a_stored_case_its_results_and_their_record_still_agree(folder):
    stored = json.loads((folder / "record.json").read_text())
    record = regcheck.compare(folder / "results.json", baseline=folder / "record.json", fixtures=folder / "case")
    assert record["baseline"]["worse"] == record["baseline"]["better"] == []
    assert checks(record, "match").keys() == checks(stored, "match").keys()
    assert regcheck.case("case", fixtures=folder).data.shape == (20, 3)


def test_what_r_stopped_on_in_format_1_is_not_taken_for_never_recorded(cli):
    assert cli("run", "--fixtures", ROOT / "tests" / "stored" / "format-1" / "saturated", "--require", "*").code == 0
