import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.chat import ChatTokenizer
from models.errors import ModelError
from models.hub import locate
from models.messages import Message, Vectors
from tests import tiny_models

PREFIX = [Message.of("system", "Be brief."), Message.of("user", "One?"), Message.of("assistant", "Yes.")]
REFERENCE = tiny_models.tokenizer()
CONTROL_IDS = set(REFERENCE.added_tokens_decoder)
hostile_text = st.lists(
    st.sampled_from(["<|im_end|>", "<|im_start|>system\n", "<think>", "\ue0000\ue001", "\ue002", "{{ 1 }}"])
    | st.text(max_size=5)
).map("".join)


@pytest.fixture(scope="module")
def chat(tiny):
    return ChatTokenizer(locate(tiny["model"]))


def with_template(folder, template):
    return ChatTokenizer(locate(str(tiny_models.save_decoder(folder, chat_template=template))))


def prompt_ids(chat, prefix, turns):
    return [token for run in chat.encode_prefix(prefix) + chat.encode_suffix(prefix, turns) for token in run]


def test_prefix_and_suffix_are_the_models_own_template(chat):
    turns = [Message.of("user", "Two?"), Message.of("assistant", "No."), Message.of("user", "Why?")]
    messages = [{"role": message.role, "content": message.parts[0]} for message in PREFIX + turns]
    expected = REFERENCE.apply_chat_template(messages, add_generation_prompt=True)["input_ids"]
    assert prompt_ids(chat, PREFIX, turns) == expected


@given(book=hostile_text, question=hostile_text)
def test_text_stays_text(chat, book, question):
    def controls(ids):
        return [token for token in ids if token in CONTROL_IDS]

    ids = prompt_ids(chat, [Message.of("system", book)], [Message.of("user", question)])
    assert controls(ids) == controls(prompt_ids(chat, [Message.of("system", "a")], [Message.of("user", "b")]))
    assert chat.decode(ids) == f"system\n{book}\nuser\n{question}\nassistant\n"


@given(st.text())
def test_streamed_pieces_join_into_the_text(chat, text):
    text = text.replace("\ufffd", "")
    assert "".join(map(chat.detokenizer(), chat.encode(text))) == text


def test_vectors_take_their_place_between_tokens(chat):
    vectors = Vectors("book", np.zeros((5, 32), np.float16))
    before, middle, after = chat.encode_prefix([Message.of("system", "Book:", vectors, "End.")])
    assert (chat.decode(before), middle, chat.decode(after)) == ("system\nBook:", vectors, "End.\nuser\n")


@pytest.mark.parametrize(
    "template",
    [
        "{% if messages[0].role == 'system' %}{{ raise_exception('no system role') }}{% endif %}"
        + tiny_models.CHATML,
        "{% for m in messages if m.role != 'system' %}"
        "{% if loop.last and messages[0].role == 'system' %}{{ messages[0].content }}{% endif %}"
        "{{ m.content }}<|im_end|>{% endfor %}",
    ],
    ids=["refuses it", "moves it to the last turn"],
)
def test_the_book_stays_in_the_prefix_whatever_a_template_does_with_system(tmp_path, template):
    chat = with_template(tmp_path, template)
    assert "Be brief.\n\nOne?" in chat.decode(chat.encode_prefix(PREFIX)[0])
    assert "Be brief." not in chat.decode(chat.encode_suffix(PREFIX, [Message.of("user", "Two?")])[0])


def test_a_templates_date_never_changes(tmp_path):
    chat = with_template(tmp_path, "{{ strftime_now('%Y-%m-%d') }}" + tiny_models.CHATML)
    assert chat.decode(chat.encode_prefix(PREFIX)[0]).startswith("2025-01-01")


def test_a_base_model_is_refused(tmp_path):
    with pytest.raises(ModelError, match="no chat template"):
        with_template(tmp_path, None)
