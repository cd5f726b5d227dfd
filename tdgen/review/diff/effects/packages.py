"""The effects of a change on a generated package as a whole: its name, its modules, and whether it can be made."""

from __future__ import annotations

from collections.abc import Iterator

from tdgen.base.diagnostics import Diagnostic, Severity
from tdgen.base.providers import DISK
from tdgen.driver.job import package_name
from tdgen.emit.render import PARTS
from tdgen.review.diff.effects.effect import Effect
from tdgen.review.diff.effects.models import Models, Side
from tdgen.review.trial import trial_run
from tdgen.review.wording import place


def package_effects(models: Models) -> Iterator[Effect]:
    old, new = models.old, models.new
    if old.version.config.provider is DISK:  # Two copies share their settings, and may be called anything.
        return
    if old.model.records.path.name != (name := new.model.records.path.name):
        message = f"the root '{old.model.records.path.name}' is now '{name}'"
        models.warnings.append(Diagnostic(Severity.NOTE, message, None))
    before, after = (package_name(side.model.records.path) for side in (old, new))
    lost = _left_out(new) - _left_out(old)
    if (before == after and not lost and new.model.records.files) or old.model.is_empty:
        return
    if not new.model.records.files:
        yield Effect("package", "removed", before, category="packages")
    elif before != after:
        yield Effect("package", "renamed", f"{before} -> {after}", category="packages")
    yield from (Effect("module", "removed", f"{after}.{part}", category="packages") for part in sorted(lost))


def _left_out(side: Side) -> set[str]:
    config = side.version.config
    return set(PARTS if config.templates_only else config.skipped_parts())


def generation_effects(models: Models, *, tries_job: bool) -> Iterator[Effect]:
    """It goes last, as it reports what the others met."""
    errors = models.new_errors
    if tries_job and not errors and (errors := _errors(models.new)):
        # A root that never did generate is no worse off.
        errors = [] if _errors(models.old) else errors
    for each in dict.fromkeys(errors):
        text = f"{place(each.span)}: {each.message}" if each.span else each.message
        yield Effect("error", "in generating the new version", text, category="generation")


def _errors(side: Side) -> list[Diagnostic]:
    said = trial_run(side.model, side.version.config) if side.model.records.files else []
    return [each for each in said if each.severity is Severity.ERROR]
