"""The words that games put beside their numbers."""

# ruff: noqa: SIM905 (a word to a line would fill pages)

import re
import unicodedata
from enum import Enum


class Kind(Enum):
    SCORE = "score"
    OTHER = "other"
    """A best score, a count of moves, a clock and the like."""
    UNCLEAR = "unclear"
    """Some score, with a word that is not known."""


SCORE_WORDS = (
    "score scores points pts punkte punktzahl puntos puntaje puntuación pontos pontuação punteggio punti wynik "
    "punkty punten skor puan poäng pisteet điểm счёт очки баллы рахунок "
    "分数 分數 得分 积分 总分 成绩 当前分 得点 スコア 점수"
).split()
OTHER_WORDS = (
    "best high highest highscore hiscore hi top max record rekord récord bester meilleur mejor melhor recorde "
    "migliore last previous avg mean average target goal next moves move steps step turns time timer level "
    "tile undo undos retries sum seed depth rank speed coins лучший рекорд ход "
    "最高 最佳 最大 历史 记录 纪录 步 时间 目标 ベスト ハイ 최고"
).split()
NEUTRAL_WORDS = "your my current total final game the is 当前 本局".split()
"""These may stand before "score" without making it another score."""

_BUTTONS = re.compile(r"^(?:new ?game|restart|reset|menu)\W*")
"""These can stand on one line with a label."""
_LOOKALIKES = str.maketrans("авекмнорстухđ.'’：", "abekmhopctyxd,,,:")


def fold(text: str) -> str:
    """Text as the network spells it: no capitals or accents, and one sign for signs that look alike.

    >>> fold("Récord: 1.024")
    'record: 1,024'
    """
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.lower()))
    return unicodedata.normalize("NFC", bare).translate(_LOOKALIKES)


def kind_of(phrase: str) -> Kind | None:
    """What folded words announce, if anything. A long word may have one wrong letter.

    >>> kind_of("your scare"), kind_of("best score"), kind_of("new game")
    (<Kind.SCORE: 'score'>, <Kind.OTHER: 'other'>, None)
    """
    words = re.findall(r"[^\s:,/+-]+", _BUTTONS.sub("", phrase))
    if not words or len(words) > 4:
        return None
    joined = "".join(words)
    if any(_is(word, other) or (other in joined and "score" in joined) for word in words for other in _OTHERS):
        return Kind.OTHER
    for neutral in NEUTRAL_WORDS:
        joined = joined.removeprefix(neutral).removesuffix(neutral)
    if any(_is(word, score) for word in (joined, "".join(words)) for score in _SCORES):
        return Kind.SCORE
    return Kind.UNCLEAR if "score" in joined else None


def _is(word: str, known: str) -> bool:
    if known >= "\u3000":  # these scripts put no spaces between words
        return known in word
    if len(known) < 5 or word == "store":
        return word == known
    if len(word) == len(known):
        return sum(a != b for a, b in zip(word, known, strict=True)) <= 1
    short, long = sorted((word, known), key=len)
    return any(long[:n] + long[n + 1 :] == short for n in range(len(long)))


_SCORES = [fold(word) for word in SCORE_WORDS]
_OTHERS = [fold(word) for word in OTHER_WORDS]
