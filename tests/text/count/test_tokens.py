import unicodedata

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import mixalot as mx

# Uniform draws from all of Unicode would seldom meet a rule, so half come from this alphabet.
TRICKY = (
    "aIİıldßſﬁæ'’`_[]-. \n1\xad\u200d\u200b"
    "ασςϲΣρδιΙἀὰᾳ᾽῾\u0300\u0301\u0308\u0313\u0342\u0345"
    "ש\u05c1\u05b8־कि中か\u3099"
)
any_text = st.text() | st.text(TRICKY, max_size=14)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("café", "cafe\u0301"),
        ("λ\u1f79γος", "λ\u03ccγος"),
        ("καὶ", "καί"),
        ("ἄνθρωπός τις", "ἄνθρωπος τις"),
        ("δῶρόν ἐστιν", "δῶρον ἐστιν"),
        ("λόγοϲ ϲοφόϲ", "λόγος σοφός"),
        ("ΛΌΓΟΣ", "λόγοσ"),
        ("ἀλλ’ ἐγώ", "ἀλλ᾽ ἐγώ"),
        ("ἀλλʼ ἐγώ", "ἀλλ᾿ἐγώ"),
        ("ἀλλ' ἐγώ", "ἀλλ\u0313 ἐγώ"),
        ("δι’ οὗ παρ’ ἐμοῦ", "δἰ οὗ παῤ ἐμοῦ"),
        ("῾Ο ᾿Ιησοῦς ῎Ετι", "ὁ Ἰησοῦς ἔτι"),
        ("ἔῤῥωσο", "ἔρρωσο"),
        ("ᾯ", "ᾧ"),
        ("don’t", "don't"),
        ("donʼt don´t don`t", "don't don't don't"),
        ("'upon' ‘upon’ “upon” «upon»", "upon upon upon upon"),
        ("_very_ _un_happy any_thing_ _I_'m", "very unhappy anything I'm"),
        ("_Pride_and_Prejudice_", "Pride and Prejudice"),
        ("up\xadon up\xad\r\n  on", "upon upon"),
        ("ﬁrſt Cæsar cœur", "first Caesar coeur"),
        ("STRASSE DAẞ", "Straße daß"),
        ("İÇİN", "için"),
        ("ｔｈｅ", "the"),
        ("כָּל־הָאָ֑רֶץ׃", "כל הארץ"),
        ("\ufb2aלום", "שלום"),
        ("كَتَبَ", "كتـب"),
        ("كتابي", "کتابی"),
        ("װײַס", "ווייס"),
        ("şi ţara", "și țara"),
        ("uͤber deꝛ", "über der"),
        ("τ[ο]ῦ κ⟨α⟩ὶ οὕτω[ς] [ἐν]", "τοῦ καί οὕτως ἐν"),
        ("[T]he qu[a][e] word[1]", "the quae word"),
    ],
)
def test_encodings_of_one_spelling_are_alike(one, other):
    assert mx.tokenise(one) == mx.tokenise(other)
    assert len(mx.tokenise(one)) == len(other.replace("᾿", " ").split())


@pytest.mark.parametrize(
    ("one", "other"),
    [("à", "á"), ("ἡ", "ἤ"), ("εἰς", "εἷς"), ("οὐ", "ου"), ("ᾗ", "ἧι"), ("sınır", "sinir")],
)
def test_different_words_stay_apart(one, other):
    assert mx.tokenise(one) != mx.tokenise(other)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("well-wisher—the 2nd™", "well wisher the nd"),
        ("'Tis the boys' o'er-long day's end", "tis the boys o'er long day's end"),
        ("L’homme qu'il aime aujourd'hui", "l homme qu il aime aujourd'hui"),
        ("dell'arte all's", "dell arte all's"),
        ("dov'è anch'io", "dov è anch io"),
        ("v'è com'è ond'io coll'aria l'única l'àvia", "v è com è ond io coll aria l única l àvia"),
        ("diss'egli vent'anni gliel'ho", "diss egli vent anni gliel ho"),
        ("th'other let'em for'ard quelqu'un ma'am", "th'other let'em for'ard quelqu'un ma'am"),
        ("we rowed with-\nout an- \r\n  other oar", "we rowed without another oar"),
        ("WITH-\nOUT an¬\nother ge⸗\nhen κα‐\nτά", "without another gehen κατά"),
        ("so--\nand so -\nand so-\n\nand Anglo-\nSaxon", "so and so and so and anglo saxon"),
        ("हिन्दी में किताब।", "हिन्दी में किताब"),
        ("我们的book", "我 们 的 book"),
        ("κἀγὼ τῷ λόγῳ", "κἀγώ τῷ λόγῳ"),
    ],
)
def test_word_boundaries(text, words):
    assert mx.tokenise(text) == words.split()


def test_turkish():
    text = "IRMAK ırmak İÇİN I\u0307ki İstanbul’un"
    assert mx.tokenise(text, turkish=True) == ["ırmak", "ırmak", "için", "iki", "istanbulun"]


def test_greek_without_spaces_is_one_word():
    # Seeking each accent's predecessor from the start of the word would take hours.
    assert len(mx.tokenise("ὁλόγος" * 100_000)) == 1


def test_stripping_accents_spares_vowel_signs():
    assert mx.tokenise("Été ᾧ किताब が", strip_accents=True) == ["ete", "ω", "किताब", "が"]


@given(any_text)
def test_normal_form_does_not_matter(text):
    composed, decomposed = (unicodedata.normalize(form, text) for form in ("NFC", "NFD"))
    assert mx.tokenise(composed) == mx.tokenise(decomposed) == mx.tokenise(text)


@given(any_text, st.booleans())
@example("ΑΣ\u0300", True)
@example("Α\u0301\u0300\u0308", False)
def test_a_word_found_is_found_again_in_a_list(text, strip):
    for word in mx.tokenise(text, strip_accents=strip):
        assert mx.tokenise(word, strip_accents=strip) == [word]


@given(any_text, st.booleans())
@example("a\ud800b", False)
@example(("é" * 40 + " ") * 2 + "a", False)
def test_count_finds_the_same_words_as_tokenise(text, strip):
    text += " end"
    words = mx.tokenise(text, strip_accents=strip)
    counts = mx.count([text], strip_accents=strip).loc[0]
    assert counts.to_dict() == {word: words.count(word) for word in words}
