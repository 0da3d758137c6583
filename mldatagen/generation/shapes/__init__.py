"""What the strategies share in which each label is a shape with a centre and a radius."""
