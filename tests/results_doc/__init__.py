"""Every figure of docs/results.md, and of the README's findings, is held to the shipped studies.

A check is a function under `@checks("A heading")`. It computes its figures from a `Sample` and
gives them to `doc.says` or `doc.table`. A claim of order is a plain `assert`. A number that no
check gives must be listed in outside.py. A new file of checks is imported in test_results_doc.py.
"""

import pkgutil

import pytest

# A failed claim then shows the values that it compared.
pytest.register_assert_rewrite(
    *(f"{__name__}.{module.name}" for module in pkgutil.iter_modules(__path__))
)
