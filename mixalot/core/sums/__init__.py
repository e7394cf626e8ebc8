"""Sums over cuts, partitions and chains of hands, whatever scores their terms."""
