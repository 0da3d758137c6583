"""Values as people type them, and the declaration of a parameter."""
