"""Unity projects: how their sprites are drawn and packed, and shrinking sprites in place."""
