"""What the user asks for: settings, rules, the project file, and the record of an export."""
