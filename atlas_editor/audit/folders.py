"""One folder's figures, for showing beside each folder of a tree."""

from dataclasses import dataclass

from atlas_editor.audit.auditing import find_waste
from atlas_editor.audit.pricing import Trials
from atlas_editor.pipeline.atlas import Atlas
from atlas_editor.pipeline.memo import Memo
from atlas_editor.workers import Progress, silent


@dataclass(frozen=True, slots=True)
class Figures:
    bytes: int
    """GPU memory as RGBA8."""
    wasted_bytes: int
    """What slicing and downscaling all that the audit finds would free, by one trial layout."""
    findings: int


def figures_of(atlas: Atlas, memo: Memo, progress: Progress = silent) -> Figures:
    trials = Trials(atlas, memo, progress)
    findings = find_waste(atlas, memo, trials, progress).findings
    shrunk = [finding for finding in findings if finding.fixable and finding.fix.size]
    return Figures(atlas.bytes, max(trials.price(shrunk).bytes, 0) if shrunk else 0, len(findings))
