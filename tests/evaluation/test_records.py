"""Files of trial records."""

import json
import re
from pathlib import Path

import pytest

from airhockey.errors import UserError
from airhockey.evaluation.records import Record, Study, read_records, write_records

SAMPLE = Path(__file__).parent / "samples" / "records-format-1.jsonl"
GAME = json.loads(SAMPLE.read_bytes().splitlines()[0])


def test_the_stored_sample_of_format_1_opens():
    game, shot, trial = read_records(SAMPLE)
    assert (game.scored, game.conceded, game.settings) == (7, 2, {"restitution_scale": 0.9})
    assert shot.frames[-1] == (-11.1, 1.5, -9, 0.2, 9, 0)
    assert shot.player.identity == trial.player.identity
    assert (trial.opponent.name, trial.study.interruptions) == ("시험 자료", 1)


def test_the_docs_describe_every_field_with_an_example_that_opens(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "records.md").read_text("utf-8")
    fields = [*Record.model_fields, *Study.model_fields]
    assert [field for field in fields if f"`{field}`" not in page] == []
    example = json.loads(re.search(r"```json\n(.*?)```", page, re.DOTALL)[1])
    assert Record.model_validate(example).outcome == "success"


def test_records_survive_writing_and_a_windows_editor(tmp_path):
    path, records = tmp_path / "new" / "trials.jsonl", list(read_records(SAMPLE))
    write_records(path, records)
    assert list(read_records(path)) == records
    path.write_text("\n" + path.read_text("utf-8") + " \n", "utf-8-sig", newline="\r\n")
    assert list(read_records(path)) == records


def test_a_failure_while_writing_keeps_the_old_file(tmp_path):
    def failing():
        yield from read_records(SAMPLE)
        raise KeyboardInterrupt

    path = tmp_path / "trials.jsonl"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_records(path, failing())
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (json.dumps({"later": 1} | GAME | {"format": 2}), "record format 2. Upgrade"),
        (json.dumps({key: GAME[key] for key in list(GAME)[1:]}), "no 'format'"),
        (json.dumps(GAME | {"outcome": "lost"}), "its counts say 'won'"),
        (json.dumps(GAME | {"kind": "defense"}), "kind: Input should be"),
        (json.dumps(GAME | {"frames": [[0, 0]]}), r"frames\.0"),
        (json.dumps(GAME | {"frames": [[float("nan")] * 6]}), "finite"),
        (json.dumps(GAME | {"frames": [[1e30] * 6]}), r"frames\.0\.0"),
        (json.dumps(GAME)[:-20], "Invalid JSON"),
        (json.dumps([GAME]), "one JSON object to a line"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(tmp_path, line, message):
    path = tmp_path / "bad.jsonl"
    path.write_text(f"{json.dumps(GAME)}\n{line}\n")
    with pytest.raises(UserError, match=f"bad.jsonl, line 2 .*{message}"):
        list(read_records(path))


def test_another_encoding_is_named(tmp_path):
    path = tmp_path / "wide.jsonl"
    path.write_text(json.dumps(GAME), "utf-16")
    with pytest.raises(UserError, match="UTF-8"):
        list(read_records(path))
