"""A Quick Action for Finder: an Automator workflow with one shell step."""

import plistlib
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from atlas_editor.integration.entries import MARK, TITLE, Entry, OwnFiles

_FINDER = "com.apple.finder"
_STRINGS = {"Container": "List", "Types": ["com.apple.cocoa.string"]}
_AS_ARGUMENTS = 1


def entries(command: Sequence[str]) -> list[Entry]:
    contents = Path.home() / "Library/Services" / f"{TITLE}.workflow/Contents"
    files = {
        contents / "Info.plist": plistlib.dumps(_service()),
        contents / "document.wflow": plistlib.dumps(_workflow(command)),
    }
    return [OwnFiles("Finder", files)]


def _service() -> dict[str, Any]:
    service = {
        "NSMenuItem": {"default": TITLE},
        "NSMessage": "runWorkflowAsService",
        "NSIconName": "NSActionTemplate",
        "NSRequiredContext": {"NSApplicationIdentifier": _FINDER},
        "NSSendFileTypes": ["public.folder"],
    }
    return {"CFBundleGetInfoString": MARK, "NSServices": [service]}


def _workflow(command: Sequence[str]) -> dict[str, Any]:
    # Finder shows the action as busy until the script's output is closed.
    script = f'# {MARK}\nnohup {shlex.join(command)} "$@" >/dev/null 2>&1 &\n'
    parameters = {
        "COMMAND_STRING": script,
        "CheckedForUserDefaultShell": True,
        "inputMethod": _AS_ARGUMENTS,
        "shell": "/bin/sh",
        "source": "",
    }
    action = {
        "ActionBundlePath": "/System/Library/Automator/Run Shell Script.action",
        "ActionName": "Run Shell Script",
        "ActionParameters": parameters,
        "AMAccepts": {**_STRINGS, "Optional": True},
        "AMProvides": _STRINGS,
        "AMActionVersion": "2.0.3",
        "AMApplication": ["Automator"],
        "AMParameterProperties": {name: {} for name in parameters},
        "BundleIdentifier": "com.apple.RunShellScript",
        "CFBundleVersion": "2.0.3",
        "Class Name": "RunShellScriptAction",
        "InputUUID": "A71A5ED1-0000-4000-8000-000000000001",
        "OutputUUID": "A71A5ED1-0000-4000-8000-000000000002",
        "UUID": "A71A5ED1-0000-4000-8000-000000000003",
    }
    return {
        "AMDocumentVersion": "2",
        "actions": [{"action": action}],
        "connectors": {},
        "workflowMetaData": {
            "presentationMode": 15,
            "serviceApplicationBundleID": _FINDER,
            "serviceApplicationPath": "/System/Library/CoreServices/Finder.app",
            "serviceInputTypeIdentifier": "com.apple.Automator.fileSystemObject.folder",
            "serviceOutputTypeIdentifier": "com.apple.Automator.nothing",
            "serviceProcessesInput": 0,
            "workflowTypeIdentifier": "com.apple.Automator.servicesMenu",
        },
    }
