"""What is found in a visit. Times are seconds in its recording."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, get_args

from stress.errors import LexstressError

FORMAT = 1
ChildVoice = Literal["auto", "higher", "lower", "all"]
CHILD_VOICES: tuple[str, ...] = get_args(ChildVoice)


@dataclass(frozen=True)
class Token:
    """One saying of the list's entry with this index, by either voice, with a margin of silence.

    `doubt` says why it should be listened to. `target_known` is false when several entries differ
    only in stress, and nothing shows which was asked for: such a trial must not be scored.
    """

    start: float
    end: float
    entry: int
    voice: str
    doubt: str = ""
    target_known: bool = True


@dataclass(frozen=True)
class Voice:
    """`name` is "higher", "lower" or "only". `seconds` is how long it speaks in all."""

    name: str
    pitch_hz: float | None
    seconds: float
    first_heard: float
    tokens: int

    @property
    def description(self) -> str:
        pitch = f" ({self.pitch_hz:.0f} Hz)" if self.pitch_hz else ""
        words = "1 listed word" if self.tokens == 1 else f"{self.tokens} listed words"
        return (
            f"The {self.name} voice{pitch} is first heard at {_clock(self.first_heard)}, "
            f"speaks for {self.seconds:.0f} s and says {words}."
        )


@dataclass(frozen=True)
class Visit:
    """What the search of one recording found: every listed word that was heard, and who is who.

    `child` is a voice's name, or "all". `why` says how it was chosen, and `doubt` why that may be
    wrong. `same_as` gives, for each entry, the first entry that is the same word and target.
    `replies` are short answers to the other voice's word that sounded like no listed word.
    """

    tokens: tuple[Token, ...]
    voices: tuple[Voice, ...]
    same_as: tuple[int, ...]
    child: str = "all"
    why: str = ""
    doubt: str = ""
    replies: tuple[Token, ...] = ()

    @property
    def attempts(self) -> list[Token]:
        return [token for token in self.tokens if self.child in ("all", token.voice)]

    @property
    def others(self) -> list[Token]:
        return [token for token in self.tokens if self.child not in ("all", token.voice)]

    @property
    def unmatched(self) -> list[Token]:
        """The child's `replies`. Each may be a very poor attempt at its entry, or a remark."""
        return [reply for reply in self.replies if self.child in ("all", reply.voice)]

    @property
    def missing(self) -> list[int]:
        """The indices of the entries with no attempt."""
        attempted = {token.entry for token in self.attempts}
        return [index for index, first in enumerate(self.same_as) if first not in attempted]

    @property
    def sure(self) -> bool:
        return not self.doubt

    @property
    def summary(self) -> list[str]:
        """Sentences for the user: the voices, which was taken for the child, and any doubt."""
        if not self.voices:
            return ["No speech was heard."]
        taken = "All speech was" if self.child == "all" else f"The {self.child} voice was"
        lines = [voice.description for voice in self.voices]
        lines.append(f"{taken} taken for the child's: {self.why}.")
        if self.doubt:
            lines.append(f"Please listen and check: {self.doubt}.")
        if self.unmatched:
            times = ", ".join(_clock(reply.start) for reply in self.unmatched)
            lines.append(f"Answers that sounded like no listed word were left out, at {times}.")
        return lines

    def with_child(self, child: ChildVoice) -> "Visit":
        """Return the visit with the user's choice of voice.

        Where one voice was heard, only `find_attempts` can look again for a higher and a lower.
        """
        if child == "auto":
            return self
        if child not in ("all", *(voice.name for voice in self.voices)):
            raise LexstressError(f"no {child} voice was heard in this recording")
        return replace(self, child=child, why="you said so", doubt="")

    def as_dict(self) -> dict[str, Any]:
        return {"format": FORMAT, **asdict(self)}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Visit":
        if stored["format"] > FORMAT:
            raise LexstressError("the visit was saved by a later release; upgrade lexstress")
        return cls(
            tuple(Token(**token) for token in stored["tokens"]),
            tuple(Voice(**voice) for voice in stored["voices"]),
            tuple(stored["same_as"]),
            stored["child"],
            stored["why"],
            stored["doubt"],
            tuple(Token(**reply) for reply in stored["replies"]),
        )


def _clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"
