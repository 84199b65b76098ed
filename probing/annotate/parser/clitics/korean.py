"""Korean as PUD has it: the copula after a noun is a word, as in `학생 입니다`."""

import re

# News is written in the plain style, so the learned splitter has not seen the polite forms.
_COPULA = re.compile(
    "(.+?)(입니다|입니까|이에요|예요|이세요|이십니다|이십니까|이었어요|이었습니다|였어요|였습니다"
    "|인가요|이죠|이지요|이네요|이군요|이야)"
)
# Verbs such as `보이다` and `하다` have forms that end as the copula's do.
_VERB_STEM = re.compile("아니|보|먹|쓰|놓|모|붙|죽|줄|높|끓|숙|쌓|섞|녹|속|움직|기울|.*[들하]")


def cut(pieces: list[str]) -> list[str]:
    found = _COPULA.fullmatch("".join(pieces))
    if not found or found[1] == pieces[0]:
        return pieces
    is_plural = found[1].endswith("들") and not found[1].endswith(("아들", "어들"))
    is_noun = is_plural or found[1] == "아들" or not _VERB_STEM.fullmatch(found[1])
    return list(found.groups()) if is_noun else [found[0]]
