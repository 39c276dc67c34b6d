import numpy as np
import pytest

from app.index.book_index import BookIndex
from app.index.lexical import LexicalIndex
from app.library.tables import Page, Passage
from tests import books


@pytest.mark.parametrize(
    ("query", "wanted", "other"),
    [
        ("灯塔有多高", "岛上的灯塔高二十米。", "渡船每天开两次。"),
        ("猫", "黑猫坐在码头上。", "渡船每天开两次。"),
        ("ﾌｪﾘｰ", "フェリーは一日二回出ます。", "灯台は島の北にあります。"),
        ("등대는", "섬의 등대가 높습니다", "배는 하루에 두 번 다닙니다"),
        ("ประภาคาร", "ประภาคารอยู่บนเกาะ", "เรือออกวันละสองหน"),
        ("منارة", "الْمَنَارَةُ فِي الْجَزِيرَةِ", "السفينة تبحر مرتين"),
        ("اسلام", "تاريخ الإسلام", "السفينة تبحر مرتين"),
        ("كتاب", "این کتـاب خوب است", "السفينة تبحر مرتين"),
        ("25", "طولها ٢٥ مترا", "طولها ٣٠ مترا"),
        ("किताब", "मेज़ पर किताबें।", "नाव दिन में दो बार चलती है।"),
        ("मेज", "मेज़ पर किताबें।", "मौज दिन में दो बार"),
        ("маяки", "высота маяка", "паром не ходит"),
        ("oeuvre Lodz", "L’Œuvre de Łódź", "Le phare"),
        ("ELEVE", "un élève", "Le phare"),
    ],
)
def test_a_word_is_found_however_it_is_inflected_or_typed(query, wanted, other):
    assert list(LexicalIndex.build([wanted, other]).scores(query) > 0) == [True, False]


def test_an_index_page_is_found_only_after_the_text_it_points_to():
    texts = ["lighthouse, 2\nlighthouse keeper, 2\ntall lighthouse, 2\nbuoy, 9", books.page_text(2), "Gulls."]
    pages = [Page(page=n, text=text) for n, text in enumerate(texts, start=1)]
    passages = [
        Passage(page=p.page, start_offset=0, end_offset=len(p.text), listing=p.page == 1) for p in pages
    ]
    plain = BookIndex(pages, passages, LexicalIndex.build(texts), np.array([[1], [0.5], [0]], np.float32))
    damped = plain.with_listings_damped()
    assert [index.lexical.scores("tall lighthouse").argmax() for index in (plain, damped)] == [0, 1]
    assert damped.dense.argmax() == 1
    assert damped.lexical.scores("buoy").argmax() == 0
