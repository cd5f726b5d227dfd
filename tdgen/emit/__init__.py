"""From the model to the text of generated packages, and from that text to files."""
