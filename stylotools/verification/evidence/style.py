"""Closeness in a style space."""

from stylotools.verification.format1.style import Style
from stylotools.verification.piece import Evidence, Setting


def own(setting: Setting) -> Evidence:
    return Style(setting.model, "style")


def general(setting: Setting) -> Evidence:
    return Style(setting.model, "general")
