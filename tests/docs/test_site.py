"""The manual under Sphinx. `.ci/run` also writes its HTML."""

import io
from pathlib import Path

import pytest
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace, patch_docutils

from docs.public_api import public_names

ROOT = Path(__file__).parents[2]


def build(source, output):
    """The finished application, and its warnings, each of which fails a strict build."""
    warnings = io.StringIO()
    with patch_docutils(), docutils_namespace():
        app = Sphinx(source, ROOT / "docs", output, output, "dummy", status=None, warning=warnings)
        app.build()
    return app, warnings.getvalue()


def test_the_manual_builds_cleanly_and_describes_every_public_name(tmp_path):
    app, warnings = build(ROOT, tmp_path)
    assert warnings == ""
    names = public_names((ROOT / "docs" / "api.md").read_text("utf-8"))
    members = {f"{name}.{member}" for name in names for member in names[name]}
    assert "airhockey.learn.ppo.PPO.update" in members
    objects = app.env.get_domain("py").objects
    assert {name for name in objects if not objects[name].aliased} == {*names, *members}


@pytest.mark.parametrize(
    "link",
    [
        "[a](absent.md)",
        "[a](../README.md#absent)",
        "[a](#absent)",
        "[a](examples/absent.py)",
        "![a](absent.png)",
    ],
)
def test_a_dead_link_is_named(tmp_path, link):
    (tmp_path / "docs").mkdir()
    (tmp_path / "README.md").write_text("# Top\n\n## Docs\n\n[Page](docs/page.md)\n")
    (tmp_path / "docs" / "page.md").write_text(f"# Page\n\n[Good](../README.md#docs) {link}\n")
    (warning,) = build(tmp_path, tmp_path / "out")[1].splitlines()
    assert "absent" in warning


def test_a_page_that_the_readme_omits_is_named(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "README.md").write_text("# Top\n\n## Docs\n")
    (tmp_path / "docs" / "forgotten.md").write_text("# Page\n")
    assert "forgotten.md" in build(tmp_path, tmp_path / "out")[1]
