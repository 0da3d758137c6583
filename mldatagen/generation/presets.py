"""The six configurations of the report's Table 4."""

from typing import Any

_FEATURES = {"AB": (20, 0, 0), "CD": (10, 5, 5), "EF": (5, 0, 0)}

PRESETS: dict[str, dict[str, Any]] = {
    f"CD_{letter}": {
        "strategy": strategy,
        "n_relevant": relevant,
        "n_irrelevant": irrelevant,
        "n_redundant": redundant,
        "n_labels": 10,
        "n_samples": 1000,
        "name": f"CD_{letter}",
    }
    for letters, (relevant, irrelevant, redundant) in _FEATURES.items()
    for letter, strategy in zip(letters, ("hyperspheres", "hypercubes"), strict=True)
}
