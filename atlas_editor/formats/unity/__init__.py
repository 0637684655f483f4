"""Writing Unity's assets, with what Unity or the artist put in them left as it is."""
