"""Word files written out by hand, so that they can hold what real programs save and python-docx cannot."""

import io
import zipfile

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_NAMESPACES = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "r": OFFICE,
    "m": "http://schemas.openxmlformats.org/officeDocument/2006/math",
    "a": "http://schemas.openxmlformats.org/drawingml/2006/main",
    "c": "http://schemas.openxmlformats.org/drawingml/2006/chart",
    "dgm": "http://schemas.openxmlformats.org/drawingml/2006/diagram",
    "wp": "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing",
    "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006",
    "wps": "http://schemas.microsoft.com/office/word/2010/wordprocessingShape",
    "w14": "http://schemas.microsoft.com/office/word/2010/wordml",
    "v": "urn:schemas-microsoft-com:vml",
    "o": "urn:schemas-microsoft-com:office:office",
    "later": "urn:example:later",
}


def part(root, content):
    declared = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in _NAMESPACES.items())
    return f"<{root} {declared}>{content}</{root}>"


def word_file(*body, linked=None, change=str, **parts):
    """`parts` are the contents of "styles" and the like. A `linked` file has its name as its link's id."""
    files = {f"{kind}.xml": part(f"w:{kind}", content) for kind, content in parts.items()} | (linked or {})
    members = {
        "_rels/.rels": _links(["word/document.xml"], "officeDocument"),
        "word/document.xml": part("w:document", f"<w:body>{''.join(body)}</w:body>"),
        "word/_rels/document.xml.rels": _links(files),
        **{f"word/{name}": content for name, content in files.items() if content is not None},
    }
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in members.items():
            package.writestr(name, change(content) if isinstance(content, str) else content)
    return saved.getvalue()


def _links(names, kind=None):
    listed = (
        f'<Relationship Id="{name}" Type="{OFFICE}/{kind or name.partition(".")[0]}" Target="{name}"/>'
        for name in names
    )
    return f"<Relationships>{''.join(listed)}</Relationships>"


def settings(**values):
    """`True` is an element without a value."""
    return "".join(f"<w:{name}/>" if v is True else f'<w:{name} w:val="{v}"/>' for name, v in values.items())


def run(content, more="", **properties):
    content = content if content.startswith("<") else f'<w:t xml:space="preserve">{content}</w:t>'
    return f"<w:r><w:rPr>{settings(**properties)}{more}</w:rPr>{content}</w:r>"


def paragraph(*runs, more="", **properties):
    content = "".join(each if each.startswith("<") else run(each) for each in runs)
    return f"<w:p><w:pPr>{settings(**properties)}{more}</w:pPr>{content}</w:p>"


def style(style_id, kind="paragraph", *, runs="", paragraphs="", more="", **properties):
    return (
        f'<w:style w:type="{kind}" w:styleId="{style_id}">{settings(**properties)}'
        f"<w:pPr>{paragraphs}</w:pPr><w:rPr>{runs}</w:rPr>{more}</w:style>"
    )


def defaults(runs):
    return f"<w:docDefaults><w:rPrDefault><w:rPr>{runs}</w:rPr></w:rPrDefault></w:docDefaults>"


def cell(*blocks, **properties):
    content = "".join(each if each.startswith("<") else paragraph(each) for each in blocks)
    return f"<w:tc><w:tcPr>{settings(**properties)}</w:tcPr>{content}</w:tc>"


def row(*cells, **properties):
    content = "".join(each if each.startswith("<") else cell(each) for each in cells)
    return f"<w:tr><w:trPr>{settings(**properties)}</w:trPr>{content}</w:tr>"


def table(*rows, widths=(), **properties):
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    own = f"<w:tblPr>{settings(**properties)}</w:tblPr><w:tblGrid>{grid}</w:tblGrid>"
    return f"<w:tbl>{own}{''.join(rows)}</w:tbl>"


def drawing(content, place="inline", label=""):
    graphic = f"<a:graphic><a:graphicData>{content}</a:graphicData></a:graphic>"
    return f"<w:drawing><wp:{place}><wp:docPr {label}/>{graphic}</wp:{place}></w:drawing>"


def text_box(*blocks, label=""):
    """Twice over, as Word and LibreOffice save one."""
    box = f"<w:txbxContent>{''.join(blocks)}</w:txbxContent>"
    new = drawing(f"<wps:wsp><wps:txbx>{box}</wps:txbx></wps:wsp>", "anchor", label)
    return run(
        f'<mc:AlternateContent><mc:Choice Requires="wps">{new}</mc:Choice><mc:Fallback>'
        f"<w:pict><v:shape><v:textbox>{box}</v:textbox></v:shape></w:pict></mc:Fallback></mc:AlternateContent>"
    )


def control(content):
    return (
        f"<w:sdt><w:sdtPr>{settings(alias='Unseen')}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"
    )


def lines_of(book):
    return [line for page in book.pages for line in page.text.split("\n")]
