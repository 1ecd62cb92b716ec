import pytest


def test_a_parameter_sets_the_size(command):
    assert "= 300" in command("run", "adder", "--param", "n=8", "a=200", "b=100").stdout
    text = "params: {n: 1}\nnodes: {y$n: 1}"
    assert (
        command("table", "-", "--param", "n=2", "--format", "csv", input=text).stdout == "y2\n1\n"
    )


@pytest.mark.parametrize("pair", [("adder", "adder8"), ("adder8", "adder"), ("adder", "adder")])
def test_it_goes_to_each_circuit_that_has_it(command, pair):
    assert command("check", pair[0], "--against", pair[1], "--param", "n=8").exit_code == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("table adder --param m=2", "`adder` has no parameter `m`"),
        ("table -e a --param n=2", "has no parameter `n`"),
        ("check adder4 --against adder4 --param n=2", "`adder4` has no parameter `n`"),
        ("table adder --param n=two", "takes a whole number"),
        ("table adder --param n", "is not NAME=VALUE"),
        ("table adder --param n=1 --param n=2", "two different values"),
    ],
)
def test_mistakes(command, words, message):
    result = command(*words.split())
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_each_formula_is_an_output(command):
    result = command("table", "-e", "S = a xor b", "-e", "C = a and b", "--format", "csv")
    assert result.stdout.split() == ["a,b,S,C", "0,0,0,0", "0,1,1,0", "1,0,1,0", "1,1,0,1"]
