"""A parameter and a strategy are declared once, and everything else follows."""

import pytest

from mldatagen.cli.main import main
from mldatagen.generation.parameters import PARAMETER_FIELDS, ParameterKeywords
from mldatagen.inputs.fields import flag_of, omit
from mldatagen.sweeps.grid import SWEEP_FIELDS
from mldatagen.writing.output import EXPORT_FIELDS


def test_the_keywords_for_editors_match_the_fields():
    keywords = ParameterKeywords.__annotations__.keys() - {"like", "from_"}
    assert keywords == PARAMETER_FIELDS.keys() - {"strategy"}


@pytest.mark.parametrize(
    ("command", "fields"), [("generate", EXPORT_FIELDS), ("sweep", SWEEP_FIELDS)]
)
def test_every_field_has_a_flag_with_help(command, fields, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    text = " ".join(capsys.readouterr().out.split())
    for name, field in omit(fields, {"strategy"}).items():
        assert flag_of(name, field) in text
        assert field.help[:20] in text
