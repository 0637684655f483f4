"""Writing an atlas to a folder that is safe to keep in version control."""
