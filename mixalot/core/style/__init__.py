r"""The one model of style, on which every default rests.

On the scale of `mixalot.core.style.scale`, the words of a passage are

.. math:: y = \text{offset} + \text{author} + \text{work} + \text{drift} + \text{sampling},

each term Gaussian. A claim about who wrote what says which passages share an author term, so its
evidence is a Gaussian integral.
"""
