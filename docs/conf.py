"""Sphinx's settings for the manual as a site. docs/api.md gives the command.

The source folder is the repository's root, so that links mean what they do in the repository.
"""

import re
import shutil
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))

from public_api import public_names, reference

project = "airhockey"
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/*.md"]
# These only save Sphinx a walk through large folders.
exclude_patterns = [".*", "builds", "results", "unity", "docs/_build"]

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
myst_heading_anchors = 4
default_role = "py:obj"
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
napoleon_use_ivar = True
python_maximum_signature_line_length = 88
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = project
html_show_copyright = html_copy_source = False


def add_generated_parts(app, page, source):
    """Keep Sphinx's directives out of the pages, which are also read as plain Markdown."""
    if page == root_doc:
        # The sidebar is the README's table of pages, so a page that it omits fails the build.
        pages = re.findall(r"\]\(([\w/-]+)\.md\)", source[0].partition("\n## Docs\n")[2])
        source[0] += "\n".join(["\n```{toctree}", ":hidden:", *dict.fromkeys(pages), "```"])
    elif page == "docs/api":
        names = public_names(source[0])
        for name in names:
            source[0] = source[0].replace(f"| `{name}` |", f"| {{py:obj}}`{name}` |")
        source[0] += f"\n## Reference\n\n```{{eval-rst}}\n{reference(names)}\n```\n"


def link_pages(app, kind, name, value, options, lines):
    lines[:] = [re.sub(r"(docs/[\w-]+)\.md", r":doc:`/\1`", line) for line in lines]


def drop_unreadable_signature(app, kind, name, value, options, signature, result):
    """Dataclasses and pydantic put things into their signatures that Sphinx cannot parse."""
    return ("", None) if re.search("<factory>|FieldInfo", signature or "") else None


def add_index_page(app, error):
    if error is None and app.builder.name == "html":
        shutil.copyfile(app.outdir / f"{root_doc}.html", app.outdir / "index.html")


def setup(app):
    app.connect("source-read", add_generated_parts)
    app.connect("autodoc-process-docstring", link_pages)
    app.connect("autodoc-process-signature", drop_unreadable_signature)
    app.connect("build-finished", add_index_page)
