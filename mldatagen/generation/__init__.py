"""From parameters to a strategy's model, and from the model to blocks of labelled rows."""
