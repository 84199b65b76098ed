"""Moved to the glossary."""

from probing.glossary import glosses as glosses
