"""The function words of early modern drama, in a spelling on which its editions agree.

The list is of closed classes, and was not chosen by how well it tells authors apart. The
respellings come from comparing three editions of the same plays. Words whose counts still
differed (ah, an, far, however, never, whatever, whoever) are left out, except "ye", which only the
Folger text alters.
"""

import re

_WORDS = (
    # Determiners
    "a all another any both each either enough every few least less many more most much neither "
    "no none other others own same several some such that the these this those yon yonder "
    # Pronouns
    "'em he her hers him his i it its me mine my naught nothing one our ours self selves she thee "
    "their theirs them they thine thing thou thy us we what which who whom whose ye you your "
    "yours "
    # Prepositions
    "about above after against along amidst among at before behind below beneath besides between "
    "betwixt beyond by down for forth from in into like of off on out over past round since "
    "through throughout till to toward towards under underneath until unto up upon with withal "
    "within without "
    # Conjunctions
    "although and as because but else except how if lest nor or so then therefore though unless "
    "when whence where whereas wherefore whereby wherein whereof whereon whereto wherewith "
    "whether while whither why yet "
    # Adverbs
    "again almost alone already also always anon away even ever hence henceforth here hereafter "
    "hither hitherto indeed nay not now oft often once only otherwise perchance perhaps "
    "quite rather scarce seldom sometime sometimes soon still thence there thereby therein "
    "thereof thither thus together twice very well yea yes "
    # Auxiliaries
    "am are art be been being can canst could couldst did didst do does doing done dost doth had "
    "hadst has hast hath have having is let may mayst might must need needs ought shall shalt "
    "should shouldst was wast were wert will wilt would wouldst "
    # Contractions
    "'tis 'twas 'twere 'twill 'twould he'll he's here's i'd i'll i'm it's let's she'll she's "
    "that's there's they'll we'll what's where's who's you'll "
    # Interjections
    "alas o "
)
WORDS = sorted(_WORDS.split())

# Each spelling, and the variants that are counted as it.
_VARIANTS = {
    "'twere": "'ttwere",
    "a": "'a a'",
    "a while": "awhile",
    "against": "'gainst gainst",
    "among": "amongst 'mongst mongst",
    "amidst": "amid 'midst",
    "and": "&",
    "any thing": "anything",
    "before": "'fore fore afore",
    "besides": "beside",
    "betwixt": "'twixt twixt",
    "can not": "cannot",
    "even": "e'en ev'n",
    "ever": "e'er ev'r ere",  # Early printing does not tell ere from e'er, nor then from than.
    "every one": "everyone",
    "every thing": "everything",
    "every where": "everywhere",
    "for ever": "forever",
    "i": "ay",
    "i'd": "i'ld",
    "in": "i'",
    "in faith": "i'faith",
    "in the": "i'th' i'th ith' i'the",
    "it": "'t",
    "mayst": "mayest may'st",
    "me thinks": "methinks",
    "me thought": "methought",
    "naught": "nought",
    "no body": "nobody",
    "o": "oh",
    "of": "o'",
    "of the": "o'th' o'th oth' o'the a'th' a'th",
    "ought": "aught",
    "over": "o'er",
    "some thing": "something",
    "the": "th'",
    "then": "than",
    "through": "thorough",
    "to": "too t'",
    "to day": "today",
    "to morrow": "tomorrow",
    "to night": "tonight",
    "to the": "toth' to'th'",
    "while": "whiles whilst",
    "yon": "yond",
    "you are": "you're y'are",
}
_SPELLING = {variant: word for word, variants in _VARIANTS.items() for variant in variants.split()}
# Where to part th'other, t'advance, do't and myself.
_RUN_TOGETHER = r"\bth?'(?=[a-z]{2})|(?<=[a-z])(?:'t\b|(?=sel(?:f|ves)\b))"


def respelt(text: str) -> str:
    """Undo what differs by edition alone: elision, word division and a few spellings.

    Examples
    --------
    >>> respelt("Oh, I’ll e’en do’t myself, nor th’other today").split()
    ['o,', "i'll", 'even', 'do', 'it', 'my', 'self,', 'nor', 'the', 'other', 'to', 'day']
    """
    text = text.lower().replace("’", "'")
    text = re.sub(_RUN_TOGETHER, r" \g<0> ", text)
    return re.sub(r"[\w'&]+", lambda word: _SPELLING.get(word[0], word[0]), text)
