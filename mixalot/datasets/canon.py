"""The 66 books of the Bible: the Hebrew canon in its own order, then the New Testament."""

from collections.abc import Iterable, Mapping

# Each section lists its books as name: OSIS abbreviation.
HEBREW_SECTIONS = {
    "Torah": {
        "Genesis": "Gen", "Exodus": "Exod", "Leviticus": "Lev", "Numbers": "Num",
        "Deuteronomy": "Deut",
    },
    "Former Prophets": {
        "Joshua": "Josh", "Judges": "Judg", "1 Samuel": "1Sam", "2 Samuel": "2Sam",
        "1 Kings": "1Kgs", "2 Kings": "2Kgs",
    },
    "Latter Prophets": {
        "Isaiah": "Isa", "Jeremiah": "Jer", "Ezekiel": "Ezek", "Hosea": "Hos", "Joel": "Joel",
        "Amos": "Amos", "Obadiah": "Obad", "Jonah": "Jonah", "Micah": "Mic", "Nahum": "Nah",
        "Habakkuk": "Hab", "Zephaniah": "Zeph", "Haggai": "Hag", "Zechariah": "Zech",
        "Malachi": "Mal",
    },
    "Writings": {
        "Psalms": "Ps", "Proverbs": "Prov", "Job": "Job", "Song of Songs": "Song", "Ruth": "Ruth",
        "Lamentations": "Lam", "Ecclesiastes": "Eccl", "Esther": "Esth", "Daniel": "Dan",
        "Ezra": "Ezra", "Nehemiah": "Neh", "1 Chronicles": "1Chr", "2 Chronicles": "2Chr",
    },
}  # fmt: skip
GREEK_SECTIONS = {
    "Gospels and Acts": ("Matthew", "Mark", "Luke", "John", "Acts"),
    "Pauline letters": (
        "Romans", "1 Corinthians", "2 Corinthians", "Galatians", "Ephesians", "Philippians",
        "Colossians", "1 Thessalonians", "2 Thessalonians", "1 Timothy", "2 Timothy", "Titus",
        "Philemon", "Hebrews",
    ),
    "General letters and Revelation": (
        "James", "1 Peter", "2 Peter", "1 John", "2 John", "3 John", "Jude", "Revelation",
    ),
}  # fmt: skip

TESTAMENTS: dict[str, Mapping[str, Iterable[str]]] = {
    "Hebrew Bible": HEBREW_SECTIONS,
    "New Testament": GREEK_SECTIONS,
}
FROM_OSIS = {osis: book for books in HEBREW_SECTIONS.values() for book, osis in books.items()}
HEBREW_BIBLE = tuple(FROM_OSIS.values())
NEW_TESTAMENT = tuple(book for books in GREEK_SECTIONS.values() for book in books)
BOOKS = HEBREW_BIBLE + NEW_TESTAMENT
