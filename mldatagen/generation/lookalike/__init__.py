"""Look-alikes: labels are drawn first and features from them, by a model of a real data set."""
