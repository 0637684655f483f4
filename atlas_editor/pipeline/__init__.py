"""The stages joined up: from an atlas as described to an atlas as laid out."""
