import pytest

from fracas.cli import main


@pytest.fixture
def cli(capsys):
    """Runs a command. Returns its exit status, stdout and stderr."""

    def run(*arguments):
        with pytest.raises(SystemExit) as caught:
            main(arguments)
        return caught.value.code, *capsys.readouterr()

    return run
