import re
from pathlib import Path

import pytest

from app.settings import Settings

ROOT = Path(__file__).parent.parent


def test_the_settings_page_matches_the_settings():
    expected = []
    for name, field in Settings.model_fields.items():
        default = "" if field.default_factory or field.default is None else f"`{field.default}`"
        expected.append(f"| `BOOKWARM_{name.upper()}` | {default} | {field.description} |")
    page = (ROOT / "docs" / "settings.md").read_text()
    assert [line for line in page.splitlines() if line.startswith("| `")] == expected


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name)
def test_links_and_paths_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)
    paths = re.findall(r"`((?:app|benchmarks|scripts|tests|workers)/[\w/.]+)`", page.read_text())
    assert [path for path in paths if not (ROOT / path).exists()] == []
