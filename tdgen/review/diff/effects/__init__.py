"""The effects of a change in the user's terms. Each file finds those on one subject, and says which break users."""

from collections.abc import Iterator

from tdgen.review.diff.effects.aliases import alias_effects
from tdgen.review.diff.effects.assembly import assembly_effects
from tdgen.review.diff.effects.effect import CATEGORIES, Effect
from tdgen.review.diff.effects.instructions import instruction_effects
from tdgen.review.diff.effects.machine import feature_effects, register_effects
from tdgen.review.diff.effects.models import Models
from tdgen.review.diff.effects.packages import generation_effects, package_effects
from tdgen.review.diff.effects.patterns import pattern_effects
from tdgen.review.diff.effects.tables import table_effects

__all__ = ["CATEGORIES", "Effect", "Models", "find_effects"]


def find_effects(models: Models, *, tries_job: bool) -> Iterator[Effect]:
    for find in (
        package_effects,
        instruction_effects,
        assembly_effects,
        alias_effects,
        register_effects,
        feature_effects,
        table_effects,
        pattern_effects,
    ):
        yield from find(models)
    yield from generation_effects(models, tries_job=tries_job)
