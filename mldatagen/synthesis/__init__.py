"""From parameters to shapes, and from shapes to blocks of labelled rows."""
