"""From an atlas as described to files on disk."""

from dataclasses import replace
from pathlib import Path

from atlas_editor import __version__
from atlas_editor.errors import InTheWayError
from atlas_editor.export.changes import Changes, content_digest, is_intact, plan
from atlas_editor.export.commit import commit
from atlas_editor.export.engine_files import check_engine_files
from atlas_editor.export.render import record_layout, render
from atlas_editor.export.report import Report, compare
from atlas_editor.files import read_bytes
from atlas_editor.hashing import digest_all
from atlas_editor.lock import locked
from atlas_editor.pipeline.atlas import Atlas
from atlas_editor.pipeline.build import build, load_kernels
from atlas_editor.pipeline.describe import check, notes
from atlas_editor.pipeline.inputs import Inputs, digest_unread, find_files, load_inputs
from atlas_editor.pipeline.memo import Memo
from atlas_editor.pipeline.variant import variants
from atlas_editor.project.manifest import Manifest, manifest_path, read_manifest
from atlas_editor.project.spec import AtlasSpec, absolute
from atlas_editor.wording import memory
from atlas_editor.workers import Progress, silent

_WORTH_A_REPACK = 0.03


def export(
    spec: AtlasSpec,
    output: Path,
    *,
    overwrite: bool = False,
    repack: bool = False,
    dry_run: bool = False,
    inputs: Inputs | None = None,
    memo: Memo | None = None,
    progress: Progress = silent,
) -> Report:
    """Write what differs from the last export. Nothing is written unless all can be.

    `repack` gives up a kept layout. `inputs` are the spec's sources, if they are loaded already.
    """
    wanted = variants(spec.settings)
    record = manifest_path(absolute(output), spec.name)
    previous = _previous(record, overwrite)
    if inputs is None:
        files = find_files(spec)
        if previous and not repack and _is_current(previous, record, spec, digest_unread(files)):
            return _report(spec, record, previous, None, Changes(), [])
        inputs = load_inputs(files, progress=progress, meanwhile=load_kernels)

    memo, kept = memo or Memo(), None if repack else previous
    atlases = [build(inputs, spec, v, previous=kept, memo=memo, progress=progress) for v in wanted]
    for atlas in atlases:
        check(atlas)
    rendered = [render(atlas, record.parent, progress) for atlas in atlases]
    contents = {name: data for files_of_one in rendered for name, data in files_of_one.items()}
    final = Manifest(
        inputs=_fingerprint(spec, inputs.digest),
        files={name: content_digest(data) for name, data in contents.items()},
        layouts={atlas.variant.key: record_layout(atlas) for atlas in atlases},
    )
    remarks = [note for atlas in atlases for note in (*notes(atlas), *repack_advice(atlas, memo))]

    progress("Writing", 0, 1)
    with locked(record.parent):
        # Another export may have ended while this one was packing.
        previous = _previous(record, overwrite)
        changes = plan(
            record.parent,
            contents,
            previous or Manifest(),
            overwrite=overwrite,
            merged=tuple(ending for variant in wanted for ending in variant.format.merges),
            sources={*(image.path for image in inputs.images), *inputs.also_read},
        )
        if previous and not overwrite:
            check_engine_files(record.parent, changes.remove + changes.abandon, previous, wanted)
        if not dry_run:
            commit(record, changes, previous or Manifest(), final)
    return _report(spec, record, final, previous, changes, remarks)


def repack_advice(atlas: Atlas, memo: Memo) -> list[str]:
    if not atlas.kept_in_place:
        return []
    saved = atlas.bytes - build(atlas.inputs, atlas.spec, atlas.variant, memo=memo).bytes
    worth_it = saved > _WORTH_A_REPACK * atlas.bytes
    return [f"A full repack (--repack) would save {memory(saved)} of memory."] if worth_it else []


def _previous(record: Path, overwrite: bool) -> Manifest | None:
    manifest = read_manifest(record)
    if manifest is None and record.exists() and not overwrite:
        raise InTheWayError(
            f"{record} is in the way, and is another program's. "
            "Choose another folder or name, or use --overwrite."
        )
    return manifest


def _is_current(previous: Manifest, record: Path, spec: AtlasSpec, sources: str | None) -> bool:
    same = sources is not None and previous.inputs == _fingerprint(spec, sources)
    return same and is_intact(record.parent, previous)


def _fingerprint(spec: AtlasSpec, sources: str) -> str:
    """Made of contents alone, so that it is the same in every checkout."""
    settings = {
        attribute: content_digest(read_bytes(value)) if isinstance(value, Path) else value
        for attribute, value in spec.settings.changes().items()
    }
    rules = [*spec.rules.patterns.items(), *sorted(spec.rules.sprites.items())]
    ruled = [(name, rule.changes()) for name, rule in rules]
    return digest_all([__version__, spec.name, settings, len(spec.rules.patterns), ruled, sources])


def _report(
    spec: AtlasSpec,
    record: Path,
    final: Manifest,
    previous: Manifest | None,
    changes: Changes,
    remarks: list[str],
) -> Report:
    remarks += [
        f"{name} was edited after the last export. The edited file is kept as {backup}."
        for name, backup in changes.back_up.items()
    ]
    remarks += [
        f"{name} is no longer part of the atlas, but was edited, so it stays."
        for name in changes.abandon
    ]
    report = Report(
        name=spec.name,
        output=record.parent,
        sprites=max((len(layout.sprites) for layout in final.layouts.values()), default=0),
        pages={key: layout.pages for key, layout in final.layouts.items()},
        files=tuple(sorted(final.files)),
        written=tuple(changes.write),
        removed=tuple(changes.remove),
        download_bytes=sum(map(len, changes.write.values())),
        notes=tuple(dict.fromkeys(remarks)),
    )
    if previous is None or not previous.layouts:
        return report
    return replace(report, changes=compare(previous.layouts, final.layouts))
