"""The JSON API. It calls the same `order` functions as the forms, so the rules are the same."""
