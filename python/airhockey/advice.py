"""Printing the next command to try, ready to paste into sh or PowerShell."""

import os
import re
import shlex

# PowerShell splits -a.b in two, so a dash may begin a bare word only as in --option.
_BARE = re.compile(r"(--)?[\w./][\w./:=+-]*")
# PowerShell also takes typographic quotation marks for quotes.
_ACTIVE_IN_DOUBLE_QUOTES = re.compile('[$`\\\\!"\u201c-\u201e]')
_SINGLE_QUOTE = re.compile("['\u2018-\u201b]")


def command_line(*words: str, program: str = "airhockey") -> str:
    """Through uv if this command was."""
    quoted = [quote(word, windows=os.name == "nt") for word in words]
    return " ".join([*["uv", "run"] * ("UV" in os.environ), program, *quoted])


def quote(word: str, windows: bool) -> str:
    """In a form that every shell reads alike, if there is one, and else for the system's own."""
    if windows:
        word = word.replace("\\", "/")
    if _BARE.fullmatch(word):
        return word
    if not _ACTIVE_IN_DOUBLE_QUOTES.search(word):
        return f'"{word}"'
    return "'" + _SINGLE_QUOTE.sub(r"\g<0>\g<0>", word) + "'" if windows else shlex.quote(word)


def watch_advice(run: object) -> str:
    return f"Watch it learn: {command_line('play', '--watch', str(run), 'com')}"
