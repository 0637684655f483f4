"""Writing Godot's text resources, with what Godot or the artist put in them left as it is."""
