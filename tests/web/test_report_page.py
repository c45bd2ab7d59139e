"""The report's charts, as a browser draws them."""

import base64
import re

from airhockey.cli import main
from airhockey.runs import RunFolder
from tests.players.models import chasing_weights, write_model
from tests.web.browsers import PHONE, Page


def test_joint_angles_have_their_unit_and_can_be_read_on_a_phone(browser, tmp_path):
    run, report = RunFolder(tmp_path / "run"), tmp_path / "report.html"
    write_model(run.numbered(20000, ".onnx"), chasing_weights(0.01))
    write_model(run.model)
    assert main(["report", str(run.path), "--trials", "1", "--out", str(report)]) == 0
    page = Page(browser)
    page.open(report.as_uri(), PHONE)

    image = base64.b64decode(page.read("#angles img", "it.src").partition(",")[2]).decode()
    scale = page.box("#angles img")["width"] / float(re.search(r'viewBox="0 0 ([\d.]+)', image)[1])
    sizes = [scale * float(size) for size in re.findall(r"font(?:-size)?: ([\d.]+)px", image)]
    assert min(sizes) >= 11
    assert len(re.findall(r"\d\N{DEGREE SIGN}</text>", image)) >= 3
    assert page.run("return document.documentElement.scrollWidth") <= PHONE[0]
