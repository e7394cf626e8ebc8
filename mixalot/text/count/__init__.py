"""From texts to counts: words, features, units and word lists."""
