"""The English words that carry grammar and little content."""

_COMMONEST = """
    a an the this that these those and or but nor so as if than then of to in on at by for from with
    into onto upon about is am are was were be been being 's 'm 're 've 'd 'll has have had having
    do does did will would shall should can could may might must not n't i me my you your he him his
    she her it its we us our they them their who whom whose which what there when where while
"""
_FURTHER = """
    up down out off over all any some each every no neither either both other another such how why
    against between among through during without within after before under above below across along
    around behind beyond near since toward towards via per because whether although though unless
    until whereas yet here very more most less too also only
    mine yours hers ours theirs myself yourself himself herself itself ourselves themselves
"""

FUNCTION_WORDS = frozenset(_COMMONEST.split())
CLOSED_CLASS = FUNCTION_WORDS | frozenset(_FURTHER.split())
