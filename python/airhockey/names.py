"""Names that people type: which are allowed, when two are the same, and printing one."""

import re
import unicodedata

from airhockey.errors import UserError

MAX_NAME_LENGTH = 60
# Control characters, and those that reverse the direction of the text around a name.
_FORBIDDEN_CATEGORIES = {"Cc", "Cs"}
_FORBIDDEN_DIRECTIONS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
# Spaces, Unicode's default ignorable code points, and the two symbols that are drawn as nothing.
_UNSEEN = re.compile(
    r"[\s\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    r"\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3"
    r"\U0001d173-\U0001d17a\U000e0000-\U000e0fff\u2800\U0001d159]"
)


def clean_name(typed: str) -> str:
    """One spelling for a name, whichever keyboard composed its accents or syllables."""
    name = _composed(typed)
    if all(unicodedata.category(character) in ("Cf", "Zs") for character in name):
        raise UserError("Enter a name or a code.")
    if len(name) > MAX_NAME_LENGTH:
        raise UserError(f"A name can have at most {MAX_NAME_LENGTH} characters.")
    for character in name:
        if _is_control(character):
            raise UserError(f"A name cannot hold the control character U+{ord(character):04X}.")
    return name


def folded(name: str) -> str:
    """Equal for names that differ only in capitals, spacing or how they were composed."""
    return _composed(name).casefold()


def as_read(name: str) -> str:
    """Equal for names that a reader would take for one."""
    plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", name).casefold())
    return unicodedata.normalize("NFKD", _UNSEEN.sub("", plain))


def printable(name: str) -> str:
    """A record from elsewhere may hold any text, and a terminal obeys control characters."""
    return "".join(ascii(c)[1:-1] if _is_control(c) else c for c in name)


def _composed(typed: str) -> str:
    return " ".join(unicodedata.normalize("NFC", typed).split())


def _is_control(character: str) -> bool:
    return (
        unicodedata.category(character) in _FORBIDDEN_CATEGORIES
        or unicodedata.bidirectional(character) in _FORBIDDEN_DIRECTIONS
    )
