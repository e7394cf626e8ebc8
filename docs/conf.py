"""How Sphinx builds the manual."""

project = "mixalot"
author = copyright = "The mixalot developers"
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
exclude_patterns = ["_build", "results"]
html_theme = "furo"
html_title = "mixalot"
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
default_role = "py:obj"
autodoc_default_options = {"members": True}
autodoc_member_order = "bysource"
autodoc_typehints = "none"


def hide_constructor(app, what, name, obj, options, signature, annotation):
    """Results come from the library's calls, so their constructors are no part of the manual."""
    return ("", None) if what == "class" else None


def setup(app):
    """Register the hook above."""
    app.connect("autodoc-process-signature", hide_constructor)
