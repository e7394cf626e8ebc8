from hypothesis import example, given
from hypothesis import strategies as st

from mixalot.text.count.splitting import pieces_of

# Long shared beginnings, with lengths on both sides of every step of the comparison.
words = st.builds(lambda n, end: "a" * n + end, st.integers(0, 60), st.text("aé", min_size=1))


@given(st.lists(st.lists(words, max_size=12), min_size=1, max_size=3))
@example([["a" * n + end for n in range(60) for end in "ab"] * 2, []])
def test_the_pieces_spell_the_texts(texts):
    _, codes, edges, spell, _ = pieces_of([", ".join(text) for text in texts])
    assert len(set(codes)) == len({word for text in texts for word in text})
    for text, start, end in zip(texts, edges[:-1], edges[1:], strict=True):
        assert spell(codes[start:end]) == text
