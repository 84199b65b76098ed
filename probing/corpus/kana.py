"""Whether a text with kana is Japanese, or Chinese that borrows some.

py3langid counts bytes, so it takes Japanese that is mostly kanji for Chinese, and Chinese with a
kana name for Japanese. Here the clues to each language are counted instead.
"""

import re

_KANA_LETTERS = "ぁ-ゖァ-ヺｦ-ﾝ"
_KANA_RUN = re.compile(f"[{_KANA_LETTERS}][{_KANA_LETTERS}ーﾞﾟ]*")
_HAN = re.compile("[\u3400-\u9fff]")
_QUOTATION = re.compile('[「『《〈“"（(][^「『《〈“"（(」』》〉”）)]*[」』》〉”"）)]')
# の is not among these, since Chinese borrows it for 的.
_JAPANESE_GRAMMAR = re.compile("[はがをにでともへ]|.*(から|まで|です|ます|した|する|ない)|.*を.*")
# Japanese has these characters too, but before kana or in a few compounds.
_CHINESE_GRAMMAR = re.compile(
    f"(?<![目終完修魅現存滞所実自])[的了是我他在很](?![{_KANA_LETTERS}々非])|[今昨明]天"
)
# In EUC-JP, the 2,965 kanji in common use have these first bytes.
_COMMON_KANJI_ROWS = range(0xB0, 0xD0)


def has_kana(text: str) -> bool:
    return bool(_KANA_RUN.search(text))


def is_japanese(text: str) -> bool:
    """Tell whether a text with kana is Japanese, given that it is either that or Chinese."""
    # A quoted name or title says nothing of the sentence around it.
    unquoted = _QUOTATION.sub(" ", text)
    japanese, chinese = _clues(unquoted)
    chinese += text.count("《")  # Japanese puts a title in 『 and 』
    if japanese == chinese == 0:
        japanese, chinese = _clues(text)
    return japanese > chinese


def _clues(text: str) -> tuple[int, int]:
    """Return how much speaks for Japanese, and how much for Chinese."""
    japanese = sum(2 if _JAPANESE_GRAMMAR.fullmatch(run) else 1 for run in _KANA_RUN.findall(text))
    chinese = len(_CHINESE_GRAMMAR.findall(text))
    for character in _HAN.findall(text):
        is_in_chinese = any(character.encode(codec, "ignore") for codec in ("gb2312", "big5"))
        in_japanese = character.encode("euc_jp", "ignore")
        is_common_kanji = bool(in_japanese) and in_japanese[0] in _COMMON_KANJI_ROWS
        if is_common_kanji and not is_in_chinese:
            japanese += 1
        elif is_in_chinese and not is_common_kanji:
            chinese += 1
    return japanese, chinese
