"""Waste inside sprites: finding it, pricing it by trial layouts, and the rules that fix it."""
