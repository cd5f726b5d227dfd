"""Fixtures for the tests of the pattern model."""

import pytest
from selection_testing import BASE


@pytest.fixture
def selection_of(model_of):
    return lambda text: model_of(BASE + text).selection


@pytest.fixture
def rows_of(selection_of):
    """`rows_of(text)` is each row as "source -> result", by priority."""
    return lambda text: [f"{rule.row.source} -> {rule.row.result}" for rule in selection_of(text).rules]
