"""Files as Windows treats them while Excel has them open."""

from pathlib import Path


def hold_open(monkeypatch, *names):
    replace = Path.replace

    def refusing(source, target):
        if target.name in names:
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", refusing)
    monkeypatch.setattr("airhockey.files._PAUSE_SECONDS", 0)
