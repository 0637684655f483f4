from atlas_editor.cli.main import run

run()
