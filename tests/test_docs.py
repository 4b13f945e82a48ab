import pkgutil
import re
from pathlib import Path

import pytest

from photosum_desktop.gui.actions import ACTIONS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_guide_lists_every_key():
    guide = (ROOT / "docs/guide.md").read_text("utf-8")
    assert [
        action.text
        for action in ACTIONS
        if action.keys and f"| `{action.keys[0]}` | {action.text.rstrip('…')} |" not in guide
    ] == []


def test_the_api_examples_run(sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("photos").symlink_to(sample)
    exec("\n".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text("utf-8"), re.DOTALL)), {})
    assert (len(list(Path("export").glob("*.jpg"))), len(list(Path("cut-outs").glob("*.png")))) == (10, 4)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_names_of_code_lead_somewhere(page):
    text = page.read_text("utf-8")
    assert [link for link in re.findall(r"]\((?!https:)([^)#]+)", text) if not (page.parent / link).exists()] == []
    for name in re.findall(r"`((?:media|vision|summary|streams|subjects|gui)\.[\w.]+)`", text):
        assert pkgutil.resolve_name(f"photosum_desktop.{name}")
