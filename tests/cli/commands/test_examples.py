import pytest
from click.shell_completion import ShellComplete

from gatesim import load
from gatesim.cli.main import cli
from gatesim.formats.bundled import bundled_names


def test_the_list_describes_every_circuit(command):
    lines = command("examples").stdout.splitlines()
    assert [line.split(maxsplit=1) for line in lines] == [
        [name, load(name).description] for name in bundled_names()
    ]
    assert max(map(len, lines)) <= 80


@pytest.mark.parametrize("name", bundled_names())
def test_a_printed_circuit_teaches_and_works_elsewhere(command, tmp_path, name):
    text = command("examples", name).stdout
    assert text.startswith("# ")
    (tmp_path / f"{name}.yaml").write_text(text)
    assert load(tmp_path / f"{name}.yaml") == load(name)


def test_output_to_a_file(command):
    assert command("examples", "xor", "-o", "mine.yaml").stdout == ""
    assert load("mine.yaml") == load("xor")


def test_an_unknown_name_is_bad_input(command):
    result = command("examples", "xorr")
    assert result.exit_code == 2
    assert result.stderr == "there is no bundled circuit `xorr`\n  Did you mean `xor`?\n"


def test_completion_offers_the_names():
    items = ShellComplete(cli, {}, "gatesim", "_COMPLETE").get_completions(["examples"], "adder")
    assert {item.value for item in items} == {"adder", "adder4", "adder8", "adder32"}
