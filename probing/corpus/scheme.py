"""Which annotation scheme a set of dependency relations belongs to.

Schemes disagree on heads (in UD a noun governs its preposition; in the others it is the reverse),
so a probe trained on one cannot be scored against a parser trained on another.
"""

import re
from collections.abc import Iterable

_UD = """acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse
    dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis
    punct reparandum vocative xcomp"""
# Version 1 of UD had other names for a few relations, and nearly the same heads.
_UD_1 = "auxpass csubjpass dobj foreign mwe name neg nsubjpass remnant"
_STANFORD = """abbrev acomp advcl advmod agent amod appos attr aux auxpass cc ccomp complm conj cop
    csubj csubjpass dep det discourse dobj expl goeswith infmod iobj mark mwe neg nn npadvmod nsubj
    nsubjpass num number parataxis partmod pcomp pobj poss possessive preconj predet prep prt punct
    purpcl quantmod rcmod rel tmod vmod xcomp"""
_CLEARNLP = """acl acomp advcl advmod agent amod appos attr aux auxpass case cc ccomp compound conj
    csubj csubjpass dative dep det dobj expl intj mark meta neg nmod npadvmod nsubj nsubjpass nummod
    oprd parataxis pcomp pobj poss preconj predet prep prt punct quantmod relcl xcomp"""
_TIGER = """ac adc ag ams app avc cc cd cj cm cp cvc da dep dm ep ju mnr mo ng nk nmc oa oa2 oc og
    op par pd pg ph pm pnc punct rc re rs sb sbp sp svp uc vo"""
_SUD = """appos cc clf comp compound conj det discourse dislocated flat goeswith list mod orphan
    parataxis reparandum subj udep unk vocative"""
_LTH = """adv amod appo bnf conj coord dir dtv ext extr hmod hyph im lgs loc mnr name nmod obj oprd
    p pmod posthon prd prn prp prt put sbj sub suffix title tmp vc voc"""

SCHEME_TITLES = {
    "ud": "UD",
    "clearnlp": "ClearNLP",
    "stanford": "Stanford Dependencies",
    "tiger": "TIGER",
    "sud": "SUD (Surface-syntactic UD)",
    "lth": "CoNLL-2008/2009 (LTH)",
    "amr": "AMR",
}
# In order of preference, where the labels fit several equally well.
_RELATIONS = {
    "ud": frozenset(f"{_UD} {_UD_1}".split()),
    "clearnlp": frozenset(_CLEARNLP.split()),
    "stanford": frozenset(_STANFORD.split()),
    "tiger": frozenset(_TIGER.split()),
    "sud": frozenset(_SUD.split()),
    "lth": frozenset(_LTH.split()),
}
_SAY_NOTHING = frozenset({"", "_", "--", "dep", "punct", "root"})
_LEAST_SHARE = 0.75


def scheme_of(labels: Iterable[str]) -> str:
    """Return the key in `SCHEME_TITLES` of the scheme that fits the labels best, or "other".

    spaCy's English is "clearnlp", and its German is "tiger".

    >>> scheme_of(["nsubj:pass", "case", "obl"]), scheme_of(["nsubj", "prep", "pobj"])
    ('ud', 'clearnlp')
    """
    return next(iter(schemes_of(labels)), "other")


def schemes_of(labels: Iterable[str]) -> list[str]:
    """Return all the schemes that fit best, as several do for a short sentence.

    The list is empty if the labels say nothing.
    """
    found = {re.split("[:@]", label.lower())[0] for label in set(labels)} - _SAY_NOTHING
    if not found:
        return []
    known = {scheme: len(found & relations) for scheme, relations in _RELATIONS.items()}
    most = max(known.values())
    if most < _LEAST_SHARE * len(found):
        return ["other"]
    return [scheme for scheme, count in known.items() if count == most]


def scheme_title(scheme: str) -> str:
    return SCHEME_TITLES.get(scheme, "an unknown scheme")
