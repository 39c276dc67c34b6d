from playwright.sync_api import expect

from tests import books
from tests.support import eventually, settle
from tests.web.browsing import MARKUP

MARKDOWN = rf"""😀 It is **tall.** It is *red*. {MARKUP} costs $5 or $6, and `<i>` is code.

- Its light goes as $\frac{{1}}{{r^2}}$
- It has 2*3*4 panes, lit as x^(n+1) by file_a
- See [here](https://example.invalid/) and ![this](https://example.invalid/x.png)

<script>alert(1)</script>

```python
print("<b>")
```

| Island | Height |
|---|---|
| North | 21 |

$$\sqrt{{a_1 + b_1}}$$"""


def test_an_answer_shows_markdown_and_formulas_and_keeps_markup_as_text(api, small, read):
    # The tiny decoder writes noise, so a real answer is played back with other words.
    ends = [MARKDOWN.rindex(words) + len(words) for words in ("**tall.**", "*red*.", '"<b>")', "```")]
    sentences = [
        {"end": end, "citations": [] if n else [0], "supported": not n} for n, end in enumerate(ends)
    ]
    sentences[2]["verdict"] = "contradicted"
    sentences[:2] = [sentences[1] | {"parts": sentences[:2]}]
    answer = api.ask(small, books.question(2)) | {"answer": MARKDOWN, "sentences": sentences}
    reader = read(small)
    reader.play_back(answer)
    shown = reader.ask("Anything?").locator(".answer")

    expect(shown.locator("strong + .page-mark")).to_have_text(f"p. {answer['citations'][0]['label']}")
    expect(shown.locator("em + .unsupported")).to_have_count(1)
    expect(reader.page.get_by_text("The book seems to contradict a sentence with this mark")).to_be_visible()
    expect(shown.locator(".katex")).to_have_count(2)
    expect(shown).to_contain_text("It has 2*3*4 panes, lit as xn+1 by file_a")
    expect(shown.locator("sup")).to_have_text("n+1")
    expect(shown.locator("pre")).to_have_text('print("<b>")')
    expect(shown.locator("td")).to_have_text(["North", "21"])
    expect(shown).to_contain_text(f"{MARKUP} costs $5 or $6, and <i> is code.")
    expect(shown).to_contain_text("<script>alert(1)</script>")
    expect(shown.locator("a, img, script, i")).to_have_count(0)
    reader.audit()


def test_evidence_comes_first_and_an_answer_can_be_stopped_or_fail_and_be_asked_again(api, small, read, gate):
    reader = read(small)
    expect(reader.page.locator(".warmth")).to_have_text("Ready")
    gate.hold()
    turn = reader.ask(books.question(2))
    expect(turn).to_contain_text(books.fact(2))
    reader.button("Stop").click()
    expect(turn).to_contain_text("Stopped")
    assert eventually(api.records)[0]["outcome"] == "cancelled"

    gate.error = RuntimeError("the card fell out")
    gate.release()
    reader.button("Ask again").click()
    expect(turn.get_by_role("alert")).to_contain_text("model")
    gate.error = None
    reader.button("Try again").click()
    expect(turn.locator(".badge")).to_be_visible()


def test_what_is_typed_is_sent_ahead_and_asking_then_finds_it_read(api, small, read):
    reader = read(small)
    expect(reader.page.locator(".warmth")).to_have_text("Ready")
    field = reader.page.get_by_role("textbox", name="Question")
    with reader.page.expect_response(lambda r: r.url.endswith("/draft")) as sent:
        field.fill(books.question(2))
    assert sent.value.status == 202
    settle(api)
    field.press("Enter")
    usage = eventually(api.records)[0]["usage"]
    assert usage["prompt_tokens"] - usage["cached_tokens"] == 1


def test_a_past_conversation_is_continued_survives_a_reload_and_is_erased(api, small, read):
    first = api.ask(small, books.question(1))
    reader = read(small)
    reader.page.get_by_role("tab", name="Ask").press("ArrowLeft")
    reader.page.locator(".past", has_text=books.question(1)).click()
    expect(reader.page.locator(".badge")).to_have_count(1)
    expect(reader.ask(books.question(2)).locator(".badge")).to_be_visible()
    assert len(api.json(f"/v1/conversations/{first['conversation_id']}")["turns"]) == 2
    reader.page.reload()
    expect(reader.page.locator(".badge")).to_have_count(2)

    reader.tab("History")
    reader.button(f"Erase: {books.question(1)}").click()
    reader.button("Erase").click()
    reader.sees("No conversations yet")
    assert api.json("/v1/conversations") == []
