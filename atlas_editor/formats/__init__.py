"""Data files for engines. A format knows frames and names, and never pixels."""
