"""The parts of the tab that shows a mesh's lightmap UVs."""
