"""The version of the package, which every paragraph states."""

VERSION = "0.2.0"
