"""The pages: `jobs` has what all jobs share, and each kind of job has a module for the rest."""
