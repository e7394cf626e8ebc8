"""Questions about hands: who wrote a text, alone or in turns."""
