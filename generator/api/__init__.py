"""The JSON API. It prepares jobs with the same functions as the forms, so the rules match."""
