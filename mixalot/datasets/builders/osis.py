"""The books of the Hebrew Bible, by the OSIS abbreviations that its editions use."""

FROM_OSIS = {
    "Gen": "Genesis", "Exod": "Exodus", "Lev": "Leviticus", "Num": "Numbers",
    "Deut": "Deuteronomy", "Josh": "Joshua", "Judg": "Judges", "1Sam": "1 Samuel",
    "2Sam": "2 Samuel", "1Kgs": "1 Kings", "2Kgs": "2 Kings", "Isa": "Isaiah", "Jer": "Jeremiah",
    "Ezek": "Ezekiel", "Hos": "Hosea", "Joel": "Joel", "Amos": "Amos", "Obad": "Obadiah",
    "Jonah": "Jonah", "Mic": "Micah", "Nah": "Nahum", "Hab": "Habakkuk", "Zeph": "Zephaniah",
    "Hag": "Haggai", "Zech": "Zechariah", "Mal": "Malachi", "Ps": "Psalms", "Prov": "Proverbs",
    "Job": "Job", "Song": "Song of Songs", "Ruth": "Ruth", "Lam": "Lamentations",
    "Eccl": "Ecclesiastes", "Esth": "Esther", "Dan": "Daniel", "Ezra": "Ezra", "Neh": "Nehemiah",
    "1Chr": "1 Chronicles", "2Chr": "2 Chronicles",
}  # fmt: skip
