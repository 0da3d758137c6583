"""The pages, form fields and downloads that all kinds of job share."""
