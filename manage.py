#!/usr/bin/env python
import mldatagen_site  # noqa: F401  Names the settings.

if __name__ == "__main__":
    from django.core.management import execute_from_command_line

    execute_from_command_line()
