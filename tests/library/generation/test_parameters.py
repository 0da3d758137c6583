import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mldatagen import InputError
from mldatagen.generation.parameters import PARAMETER_FIELDS, read_parameters

SOUND = {"strategy": "hypercubes", "n_relevant": 2, "n_labels": 10, "n_samples": 100}


def read(**changes):
    return read_parameters(SOUND | changes)


def refusal_of(**changes):
    with pytest.raises(InputError) as caught:
        read(**changes)
    return caught.value


def test_defaults():
    found = read()
    assert (found.noise, found.min_radius, found.max_radius) == ((0.05,), 0.2, 0.8)
    assert (found.n_irrelevant, found.name, found.sampling) == (0, "CD_Teste", "paper")
    assert read(n_labels=15).min_radius == pytest.approx(2.5 / 15)
    assert read().seed != read().seed


@pytest.mark.parametrize(
    "typed",
    ["1000", "1.000", "1,000", "1 000", "1\xa0000", " 1e3 ", "1.000,00", 1e3, np.int16(1000)],
)
def test_spellings_of_a_thousand(typed):
    assert read(n_samples=typed).n_samples == 1000


@pytest.mark.parametrize(
    ("typed", "levels"),
    [
        *[(typed, (0.05,)) for typed in ("0,05", "0.05", "5%", "5 %", ".05", "5e-2", 0.05)],
        *[(typed, (0.05, 0.1)) for typed in ("0,1; 0,05", "5% 10%", "0.05, 0.1", [0.1, "5%"])],
        ("0", (0,)),
        ("0.1;0.1;", (0.1,)),
        ("7%", (0.07,)),
    ],
)
def test_spellings_of_noise(typed, levels):
    assert read(noise=typed).noise == levels


@pytest.mark.parametrize(
    ("field", "typed", "words"),
    [
        ("strategy", "cones", "hyperspheres, hypercubes"),
        ("strategy", "", "required"),
        ("n_relevant", 0, "at least 1"),
        ("n_relevant", "2.5", "not a whole number"),
        ("n_relevant", True, "not a number"),
        ("n_irrelevant", -1, "at least 0"),
        ("n_labels", 1, "at least 2"),
        ("n_samples", 9, "at least 10, the number of labels"),
        ("n_samples", "10.00", "ambiguous"),
        ("n_samples", "1e99", "at most 10,000,000,000"),
        ("noise", "5", "between 0 and 1"),
        ("noise", "nan", "not a finite number"),
        ("noise", float("inf"), "not a finite number"),
        ("noise", "0,05,0,1", "ambiguous"),
        ("max_radius", 0.9, "at most 0.8"),
        ("min_radius", 0, "greater than 0"),
        ("min_radius", 0.3, "at most 0.2"),
        ("seed", -1, "at least 0"),
        ("name", "a\0b", "printable"),
        ("name", "a" * 101, "100 characters"),
        ("n_lables", 3, "no such parameter"),
    ],
)
def test_a_broken_rule_is_named_on_its_field(field, typed, words):
    [problem] = refusal_of(**{field: typed}).problems
    assert problem.field == field
    assert words in problem.message()


def test_all_broken_rules_come_together():
    error = refusal_of(n_relevant="x", n_samples=3, noise=2, min_radius=0.15, max_radius=0.1)
    fields = {problem.field for problem in error.problems}
    assert fields == {"n_relevant", "n_samples", "noise", "min_radius"}


def test_a_default_minimum_above_the_maximum_says_so():
    assert "defaults to 0.6, which is not below the maximum, 0.5" in str(
        refusal_of(n_labels=2, max_radius=0.5)
    )


@given(st.integers(2, 100))
def test_the_bound_in_a_message_can_be_typed_back(n_labels):
    [problem] = refusal_of(n_labels=n_labels, min_radius=0.7).problems
    assert read(n_labels=n_labels, min_radius=problem.values["bound"]).min_radius < 0.7


@given(st.sampled_from(list(PARAMETER_FIELDS)), st.text() | st.text("0123456789.,;%e- "))
def test_any_text_is_read_or_refused(field, text):
    try:
        accepted = read(**{field: text})
    except InputError as error:
        message = str(error)
    else:
        message = ""
        assert read_parameters(accepted.as_json()) == accepted
    assert "\n" not in message
