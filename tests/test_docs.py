from pathlib import Path

from app.settings import Settings


def test_the_settings_page_matches_the_settings():
    expected = []
    for name, field in Settings.model_fields.items():
        default = "" if field.default_factory or field.default is None else f"`{field.default}`"
        expected.append(f"| `BOOKWARM_{name.upper()}` | {default} | {field.description} |")
    page = (Path(__file__).parent.parent / "docs" / "settings.md").read_text()
    assert [line for line in page.splitlines() if line.startswith("| `")] == expected
