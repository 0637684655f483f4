"""The zoomable view, and what is drawn on it."""
