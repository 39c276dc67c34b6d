"""Join neighbouring runs of the same formatting, before they are parsed.

Word starts a run at every edit and spelling mistake, and a converter at every word. Parsing them all takes
longer than the rest of the reading. It changes no text, so whatever is written another way is just left.
"""

import re

_RUN, _TEXT = rb"<w:r(?: [^<>/]*)?>", rb"<w:t(?: [^<>/]*)?>"
_PROPERTIES = rb"(?:<w:rPr>(?:<[^<>]*/>)*+</w:rPr>)?"
_SEAM = rb"</w:t></w:r>(?:<w:proofErr [^<>]*/>)*+%b(?P=properties)%b" % (_RUN, _TEXT)
_LIKE_RUNS = re.compile(
    rb"(?P<opening>%b(?P<properties>%b)%b)(?P<texts>[^<>]*+(?:%b[^<>]*+(?=<))++)"
    % (_RUN, _PROPERTIES, _TEXT, _SEAM)
)
_TAGS = re.compile(rb"(?:<[^>]*>)++")


def join_like_runs(xml: bytes) -> bytes:
    return _LIKE_RUNS.sub(lambda runs: runs["opening"] + _TAGS.sub(b"", runs["texts"]), xml)
