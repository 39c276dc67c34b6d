"""The gaps that parts which could not be read leave in a book's text, as `notation.unread` writes them."""

import re

GAP = re.compile(r"\[not read: ([^\n]*?)\]")
GAP_LINE = re.compile(r"^ *(?:(?:[•◦▪–*-]|\w{1,4}[.)]) )?(?:\[not read: [^\]\n]*\] *)+$", re.MULTILINE)
"""One with nothing of the book's but perhaps a list's marker. It is in no sentence, and so in no passage."""
