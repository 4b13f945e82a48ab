import csv
from datetime import UTC, datetime

import pytest


def test_every_file_of_the_corpus_is_listed_as_expected(data, run):
    listed = {record["path"]: record for record in run("list", data / "formats", "--json")}
    for row in csv.DictReader((data / "formats/expected.csv").read_text("utf-8").splitlines()):
        found = listed.get(str(data / "formats" / row["path"]), {"kind": "ignored"})
        assert found["kind"] == row["outcome"], row
        if row["outcome"] not in ("photo", "video"):
            continue
        assert (found["time_source"], found["width"], found["height"]) == (
            row["time_source"],
            int(row["width"]),
            int(row["height"]),
        ), row
        assert [found["lat"], found["lon"]] == [
            pytest.approx(float(row[k]), abs=1e-5) if row[k] else None for k in ("lat", "lon")
        ], row
        if "[instant]" in row["note"]:
            instant = datetime.fromisoformat(found["taken"][:19] + found["utc_offset"])
            assert instant == datetime.fromisoformat(row["taken"]).replace(tzinfo=UTC), row
        elif row["taken"]:
            assert (found["taken"][: len(row["taken"])], found["utc_offset"] or "") == (
                row["taken"],
                row["utc_offset"],
            ), row
