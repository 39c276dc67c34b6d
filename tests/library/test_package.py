"""Opening an Office file's parts, whatever state they are in."""

import zipfile

import pytest

from app.errors import UnreadableBookError
from app.library.flowing.archive import Archive
from app.library.flowing.package import RELATIONSHIPS, Part, Stream, main_part

STRICT = "http://purl.oclc.org/ooxml"


def links(*targets, extra=""):
    listed = (
        f'<Relationship Id="r{n}" Type="{STRICT}/officeDocument/relationships/officeDocument" '
        f'Target="{target}" {extra}/>'
        for n, target in enumerate(targets)
    )
    return f"<Relationships>{''.join(listed)}</Relationships>"


@pytest.fixture
def archive_of(tmp_path):
    def archive_of(members, budget_bytes=10**7):
        with zipfile.ZipFile(tmp_path / "a.zip", "w") as file:
            for name, content in members.items():
                file.writestr(name, content)
        opened.append(Archive(tmp_path / "a.zip", budget_bytes))
        return opened[-1]

    opened = []
    yield archive_of
    for archive in opened:
        archive.close()


def test_a_link_is_followed_however_it_is_written_and_never_out_of_the_file(archive_of):
    archive = archive_of(
        {
            "_rels/.rels": links("/a/main.xml"),
            "a/_rels/main.xml.rels": links("..\\B/c d.xml", "e%20f.xml", "gone.xml", "#top", "../../etc"),
            "a/_rels/e%20f.xml.rels": links("main.xml", extra='TargetMode="External"'),
            **dict.fromkeys(["a/main.xml", "b/c d.xml", "a/e%20f.xml"], "<a/>"),
        }
    )
    found = [main_part(archive).related(f"r{n}") for n in range(6)]
    assert [part and part.name for part in found] == ["B/c d.xml", "a/e%20f.xml", None, None, None, None]
    assert found[1].related("r0") is None


def test_strict_names_become_the_usual_ones_and_text_stays_as_it_is(archive_of):
    xml = f'<a xmlns="{STRICT}/drawingml/main" xmlns:r="{STRICT}/officeDocument/relationships">'
    root = Part(archive_of({"a": f'{xml}<t r:id="7">{STRICT}/drawingml/main</t></a>'}), "a").xml()
    text = root.find("{http://schemas.openxmlformats.org/drawingml/2006/main}t")
    assert (text.get(f"{RELATIONSHIPS}id"), text.text) == ("7", f"{STRICT}/drawingml/main")


@pytest.mark.parametrize("xml", ["", "<a><b></a>", '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'])
def test_a_part_that_is_not_plain_xml_is_absent(archive_of, xml):
    assert Part(archive_of({"a": xml}), "a").xml() is None


def test_a_part_past_the_limit_is_refused_and_not_passed_over(archive_of):
    with pytest.raises(UnreadableBookError, match="limit"):
        Part(archive_of({"a": "<a>long</a>"}, budget_bytes=5), "a").xml()


def test_a_stream_gives_every_child_whole_and_holds_few_at_once(archive_of):
    rows = "".join(f"<row><a>{n}</a><b>{'x' * (n % 97)}</b></row>" for n in range(20_000))
    stream = Stream(Part(archive_of({"a": f"<doc><table>{rows}</table><table/></doc>"}), "a"))
    seen = [
        (row.findtext("a"), len(row.findtext("b")), len(table) if row.findtext("a").endswith("00") else 0)
        for table in stream.children(stream.root, {"table"})
        for row in stream.children(table, ())
    ]
    assert [row[:2] for row in seen] == [(str(n), n % 97) for n in range(20_000)]
    assert max(held for *_, held in seen) < 2000
