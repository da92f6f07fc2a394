"""Prints a palette."""

import importlib
from pathlib import Path

SHADES = Path(__file__).with_name("shades.csv").read_text().splitlines()


def label(row):
    return "".join(chr(int(level) - index % 7) for index, level in enumerate(SHADES[row].split(",")))


mixer = getattr(importlib.import_module(label(0)), label(1))
print(*(f"hue {mixer(*colour)[0]:.2f}" for colour in [(38, 70, 83), (42, 157, 143), (233, 196, 106)]))
