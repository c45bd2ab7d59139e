import shutil
import sqlite3
import unicodedata
from contextlib import closing
from pathlib import Path

import pytest

from airhockey.cli import main
from airhockey.errors import UserError
from airhockey.evaluation.records import read_records
from airhockey.evaluation.study_store import read_study
from airhockey.names import clean_name
from airhockey.study.store import Plan, StudyStore

# Two scripted pointers against `striker`: the first finished, the second was interrupted.
SAMPLE = Path(__file__).parents[1] / "evaluation" / "samples" / "study-format-1.sqlite"
FIRST, SECOND = "김민준", "Zoë'; [b]"


@pytest.fixture
def store(tmp_path):
    return StudyStore(Path(shutil.copy(SAMPLE, tmp_path)))


def study(store, *arguments):
    return main(["study", "--database", str(store.path), *map(str, arguments)])


def test_format_1_still_opens(store):
    assert store.plan == Plan("striker", "script:striker", seed=3, trials=1, practice=0)
    progress = [(p.name, p.human, p.finished, p.interruptions) for p in store.participants()]
    assert progress == [(FIRST, False, 2, 0), (SECOND, False, 1, 1)]
    records = list(read_study(store.path))
    assert [record.opponent.name for record in records] == [FIRST, FIRST, SECOND]
    assert all(len(record.study.pointer) == record.decisions for record in records)


def test_format_1_is_upgraded_whole_and_only_when_asked(store):
    before = store.plan, store.participants(), list(read_study(store.path))
    assert store.path.read_bytes() == SAMPLE.read_bytes()
    gone, _never_played, last = (store.enrol(name, human=True) for name in "abc")
    store.start_trial(last)
    store.delete(gone)
    store.delete(last)
    for _ in range(2):
        store.upgrade()
        assert store.blocks() == {0: 1, 1: 2, 2: None, 4: None}
    store = StudyStore(store.path)
    assert (store.plan, store.participants()[:2], list(read_study(store.path))) == before


def test_a_later_format_is_refused(store):
    with closing(sqlite3.connect(store.path)) as database:
        database.execute("PRAGMA user_version = 3")
    with pytest.raises(UserError, match="study format 3"):
        read_study(store.path)


@pytest.mark.parametrize(
    "content",
    [None, b"", b"name,score\n" * 100, SAMPLE.read_bytes()[:5000]],
    ids=["missing", "empty", "text", "cut short"],
)
def test_other_files_are_refused_and_left_alone(tmp_path, content):
    path = tmp_path / "other.sqlite"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(UserError, match=r"other\.sqlite"):
        list(read_study(path))
    assert (path.read_bytes() if path.exists() else None) == content


def test_a_name_is_the_same_however_it_was_typed(store):
    for name in FIRST, SECOND:
        typed = f" {unicodedata.normalize('NFD', name).upper()}\t"
        assert store.enrol(typed, human=False) == store.find(name)


@pytest.mark.parametrize(
    "spellings",
    [
        ["김민준 2", "김 민준2", "김\u3164민준\u30002"],
        ["P01", "P 01", "\uff30\uff10\uff11", "p\u200b0\u00ad1", "\ufeffP01\ufe0f", "P\u280001"],
        ["ガイ", "\uff76\uff9e\uff72", "カ\u3099 イ"],
        ["Straße", "STRASSE", "\ufb06raße"],
    ],
)
def test_names_that_read_alike_are_one_person(store, spellings):
    people = {store.enrol(name, human=True) for name in spellings}
    assert people == {store.find(name) for name in spellings} and len(people) == 1
    assert store.enrol(spellings[0] + "\u0301", human=True) not in people


@pytest.mark.parametrize("name", ["\u3164", "\uffa0 \u115f\u1160", "\u2800", "\ufe0f", "\u0301"])
def test_a_name_must_show(store, name):
    with pytest.raises(UserError, match="Enter a name"):
        store.enrol(name, human=True)


def test_names_that_format_1_told_apart_stay_apart(store):
    names = "P01", "P 01", "\u3164"
    with closing(sqlite3.connect(store.path)) as database, database:
        database.executemany(
            "INSERT INTO participants (name, folded_name, session, human) VALUES (?, ?, ?, 1)",
            [(name, name.casefold(), name) for name in names],
        )
    store.upgrade()
    assert tuple(store.enrol(name.lower(), human=True).name for name in names) == names
    with pytest.raises(UserError, match="2 participants have a name that reads like"):
        store.enrol("P0 1", human=True)
    for name in names:
        assert study(store, "--delete", name) == 0
    assert [participant.name for participant in store.participants()] == [FIRST, SECOND]


@pytest.mark.parametrize("name", ["", " \u200b ", "a" * 61, "a\x00b", "a\x1b[2J", "a\u202eb"])
def test_bad_names(name):
    with pytest.raises(UserError, match="name"):
        clean_name(name)


def test_a_person_and_a_script_never_share_a_name(store):
    with pytest.raises(UserError, match="belongs to a scripted pointer"):
        store.enrol(FIRST, human=True)


def test_a_trial_is_never_saved_twice(store):
    participant, (one, other, _) = store.find(SECOND), read_study(store.path)
    store.finish_trial(participant, one)
    assert store.finish_trial(participant, other).finished == 2
    assert list(read_study(store.path, participant))[-1] == one


def test_list(store, capsys):
    assert study(store, "--list") == 0
    rows = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert f"{SECOND} (scripted) 1 / 2 1" in rows


def test_export_writes_one_participant_and_overwrites_nothing(store, tmp_path, capsys):
    path = tmp_path / "one.jsonl"
    assert study(store, "--export", FIRST, path) == 0
    assert study(store, "--export", SECOND, path) == 2
    assert "exists already" in capsys.readouterr().err
    assert study(store, "--export", SECOND, tmp_path / "two.csv") == 2
    assert "must end in .jsonl" in capsys.readouterr().err
    assert list(read_records(path)) == list(read_study(store.path))[:2]


def test_delete_leaves_no_trace_and_frees_no_trial_numbers(store, capsys):
    store.upgrade()
    deleted = store.find(SECOND)
    assert study(store, "--delete", SECOND) == 0
    assert [record.opponent.name for record in read_study(store.path)] == [FIRST, FIRST]
    for trace in SECOND, SECOND.casefold(), deleted.session:
        assert trace.encode() in SAMPLE.read_bytes()
        assert trace.encode() not in store.path.read_bytes()
    assert study(store, "--delete", SECOND) == 2
    assert "no participant named" in capsys.readouterr().err
    assert store.blocks() == {0: 1, 1: None}
