"""Make the generated files again: python -m tests.refresh

Tests fail while one of them is out of date. A new message needs translating in the .po files first.
"""

from . import catalogues, picture, schema

for part in schema, catalogues, picture:
    part.refresh()
