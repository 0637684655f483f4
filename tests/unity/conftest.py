import pytest

from tests.support.unity_project import UnityProject


@pytest.fixture
def game(tmp_path):
    return UnityProject(tmp_path / "Game")
