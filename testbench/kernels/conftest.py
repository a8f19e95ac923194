import pytest
from typer.testing import CliRunner

from kemforge.cli.main import app
from kemforge.paths import ROOT


class Example:
    """A copy of examples/kernel outside the checkout."""

    def __init__(self, folder):
        self.folder = (ROOT / "examples" / "kernel").copy(folder)
        self.toml = folder / "kernel.toml"

    def edit(self, name, old, new):
        file = self.folder / name
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))


@pytest.fixture
def example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Example(tmp_path / "my kernel")


@pytest.fixture
def command():
    """Gives what the command prints, or raises its error."""

    def invoke(*arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return invoke
