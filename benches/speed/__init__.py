"""Times every feature through every interface, on inputs drawn at random from a tree."""
