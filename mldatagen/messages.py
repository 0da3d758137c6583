"""The English wording of each problem, by code. The site adds its own, and translates all."""

from mldatagen.language import translatable

MESSAGES = {
    "required": translatable("A value is required."),
    "unknown_parameter": translatable("There is no such parameter."),
    "not_a_choice": translatable("“{value}” is not one of: {choices}."),
    "not_a_number": translatable("“{value}” is not a number."),
    "not_finite": translatable("“{value}” is not a finite number."),
    "not_whole": translatable("“{value}” is not a whole number."),
    "not_text": translatable("Must be one line of printable text."),
    "ambiguous_count": translatable(
        "“{value}” is ambiguous: its mark could be decimal or separate thousands. "
        "Type the digits alone."
    ),
    "ambiguous_list": translatable(
        "“{value}” is ambiguous: a comma can be a decimal mark. Separate values with “;”."
    ),
    "too_long": translatable("Must have at most {limit} characters."),
    "too_many_values": translatable("At most {limit} values are allowed."),
    "at_least": translatable("Must be at least {bound}."),
    "at_most": translatable("Must be at most {bound}."),
    "above": translatable("Must be greater than {bound}."),
    "noise_range": translatable("Must be between 0 and 1; five per cent is 5% or {example}."),
    "fewer_samples_than_labels": translatable(
        "Must be at least {bound}, the number of labels, so that no shape is empty."
    ),
    "min_radius_above_default": translatable(
        "Must be at most {bound}, which is (q/10 + 1)/q for q = {n_labels}."
    ),
    "min_radius_not_below_max": translatable("Must be less than the maximum radius, {bound}."),
    "default_min_radius_not_below_max": translatable(
        "Left blank, the minimum radius defaults to {default}, which is not below the maximum, "
        "{bound}. Give a smaller minimum or a larger maximum."
    ),
    "radius_bounds_too_close": translatable(
        "Values have six decimals, so the radius bounds must be at least {gap} apart."
    ),
    "too_many_coordinates": translatable(
        "Labels × relevant features is {value}; the limit is {limit}."
    ),
}
