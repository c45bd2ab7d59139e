"""Records counted into rows: once each, and never across models or conditions."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from airhockey.evaluation.records import Contestant, Record, TrialKind
from airhockey.evaluation.scores import Scores
from airhockey.names import as_read
from airhockey.report.attendance import Attendance
from airhockey.report.estimates import Estimate, estimates_of
from airhockey.report.losses import Loss, is_loss
from airhockey.report.motion import Motion

PEOPLE, POINTERS, NOBODY = "people", "scripted pointers (test data)", "script:none"
MAX_DRAWN_ROWS = 24

Settings = tuple[tuple[str, float], ...]


class Numbers(defaultdict[tuple[TrialKind, int, str | None], set[int]]):
    """The numbers of some trials, by their kind, seed and session."""

    def __init__(self) -> None:
        super().__init__(set)

    def add(self, record: Record) -> None:
        session = record.study.session if record.study else None
        self[record.kind, record.seed, session].add(record.number)

    def missing(self) -> Counter[str]:
        """How many are skipped, by kind. Only a session may start at another number than 0."""
        missing: Counter[str] = Counter()
        for (kind, _, session), numbers in self.items():
            missing[kind] += max(numbers) + 1 - (min(numbers) if session else 0) - len(numbers)
        return missing


class RowKey(NamedTuple):
    player: str  # a `Contestant.identity`, PEOPLE or POINTERS
    opponent: str
    source: str  # empty for people, whose trials in Unity and in the browser are pooled
    settings: Settings = ()


@dataclass
class Participant:
    name: str
    scores: Scores = field(default_factory=Scores)
    numbers: Numbers = field(default_factory=Numbers)
    recorded_interruptions: int = 0
    latencies: list[float] = field(default_factory=list)
    attendance: Attendance | None = None

    @property
    def interruptions(self) -> int:
        counted = self.attendance.interruptions if self.attendance else 0
        return max(counted, self.recorded_interruptions)

    @property
    def pooled(self) -> bool:
        """People may give up because they are losing, so a part of a session is no fair sample."""
        return (
            self.attendance is None or self.attendance.finished >= self.attendance.plan.total_trials
        )

    def estimates(self) -> dict[str, Estimate]:
        return estimates_of(self.scores, self.numbers.missing())


@dataclass
class Row:
    """Participants who are not pooled are listed, but are in no other field."""

    key: RowKey
    scores: Scores = field(default_factory=Scores)
    numbers: Numbers = field(default_factory=Numbers)
    sources: set[str] = field(default_factory=set)
    participants: dict[str, Participant] = field(default_factory=dict)
    motion: Motion | None = None
    # By kind of trial. None counts the goals of which it is not known how they were conceded.
    losses: dict[TrialKind, Counter[Loss | None]] = field(default_factory=dict)

    @property
    def pooled(self) -> list[Participant]:
        return [person for person in self.participants.values() if person.pooled]

    def estimates(self) -> dict[str, Estimate]:
        people = [person.scores for person in self.pooled]
        return estimates_of(self.scores, self.numbers.missing(), people)

    def namesakes(self) -> dict[str, int]:
        """Names that several sessions share. Each launch of Unity gives a person a new one."""
        names = [person.name for person in self.pooled]
        counts, spellings = Counter(map(as_read, names)), {as_read(name): name for name in names}
        return {spellings[name]: count for name, count in counts.items() if count > 1}


class Results:
    def __init__(self, attendance: Mapping[str, Attendance] | None = None) -> None:
        self._attendance = attendance or {}
        self.rows: dict[RowKey, Row] = {}
        self.contestants: dict[str, Contestant] = {}  # by identity, as first met
        self.repeated = self.conflicting = 0
        self._seen: dict[tuple, tuple[int, int, int]] = {}
        self._unplayed_models: dict[str, str] = {}
        self._drawn: Counter[bool] = Counter()

    @property
    def trials(self) -> int:
        return len(self._seen)

    def add(self, record: Record, loss: Loss | None = None) -> bool:
        """Whether the record was counted, which it is unless its trial already has been."""
        trial, counts = record.key, (record.scored, record.conceded, record.decisions)
        if trial in self._seen:
            self.repeated += 1
            self.conflicting += self._seen[trial] != counts
            return False
        self._seen[trial] = counts

        key = _row_key(record)
        if key not in self.rows:
            self.rows[key] = Row(key)
            for contestant in record.player, record.opponent:
                self.contestants.setdefault(contestant.identity, contestant)
        row = self.rows[key]
        row.sources.add(record.source)
        if PEOPLE in (key.player, key.opponent) and not self._add_to_participant(row, record):
            return True
        row.scores.add(record)
        row.numbers.add(record)
        if is_loss(record):
            row.losses.setdefault(record.kind, Counter())[loss] += 1
        if record.frames:
            self._draw(row, record)
        return True

    def add_people_without_records(self) -> None:
        """Call after the last record, for those whose every trial was broken off."""
        for session, attendance in self._attendance.items():
            if not attendance.finished:
                key = RowKey(attendance.plan.identity, PEOPLE, "")
                self._unplayed_models[key.player] = attendance.plan.model
                people = self.rows.setdefault(key, Row(key)).participants
                people.setdefault(session, Participant(attendance.name, attendance=attendance))

    def name(self, identity: str) -> str:
        contestant = self.contestants.get(identity)
        return contestant.name if contestant else self._unplayed_models.get(identity, identity)

    def sha256(self, identity: str) -> str | None:
        contestant = self.contestants.get(identity)
        return contestant.sha256 if contestant else None

    def opponent_name(self, key: RowKey) -> str:
        return "self" if key.opponent == key.player != PEOPLE else self.name(key.opponent)

    def _add_to_participant(self, row: Row, record: Record) -> bool:
        """Whether the participant is pooled."""
        name = (record.opponent if record.opponent.human else record.player).name
        # Two studies may each have an Anna.
        cluster = record.study.session if record.study else name
        if cluster not in row.participants:
            row.participants[cluster] = Participant(name, attendance=self._attendance.get(cluster))
        participant = row.participants[cluster]
        participant.scores.add(record)
        participant.numbers.add(record)
        if record.study:
            participant.recorded_interruptions += record.study.interruptions
            if record.study.latency_ms is not None:
                participant.latencies.append(record.study.latency_ms)
        return participant.pooled

    def _draw(self, row: Row, record: Record) -> None:
        # A tournament's many pairs have a limit of their own, and cannot crowd out the rest.
        rivals = record.opponent.sha256 not in (None, record.player.sha256)
        if row.motion is None and (row.participants or self._drawn[rivals] < MAX_DRAWN_ROWS):
            row.motion = Motion()
            self._drawn[rivals] += 1
        if row.motion is not None:
            row.motion.add(record)


def _row_key(record: Record) -> RowKey:
    player, opponent = (
        PEOPLE if side.human else side.identity for side in (record.player, record.opponent)
    )
    people = PEOPLE in (player, opponent)
    if record.study and not people:
        opponent = POINTERS
    settings = tuple(sorted(record.settings.items()))
    return RowKey(player, opponent, "" if people else record.source, settings)
