"""What happens when the world around a command goes wrong."""

import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from gatesim.cli.main import COMMANDS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux devices and signals")

GATESIM = [sys.executable, "-m", "gatesim"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def test_a_closed_pipe_is_quiet():
    with subprocess.Popen([*GATESIM, "table", "-e", "xor(x0..x16)"], **PIPES) as process:
        assert process.stdout.readline().startswith(b"x0 x1")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def run_unread(*words):
    """The exit status of a command whose output goes to a pipe that has no reader."""
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        return subprocess.run([*GATESIM, *words], stdout=pipe, stderr=pipe).returncode


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("check xor or --against xor", 1),
        ("check xor or --against xor -o /dev/stdout", 1),
        ("synth xor --single", 1),
        ("table nowhere.yaml", 2),
        ("table --no-such-option", 2),
        ("table adder32 --rows 0:", 0),
        ("table adder32 --rows 0: -o /dev/stdout", 0),
    ],
)
def test_a_closed_pipe_keeps_the_exit_status(line, status):
    assert run_unread(*line.split()) == status


def test_a_closed_pipe_does_not_stop_a_file(tmp_path):
    assert run_unread("train", "nand", "--plot", tmp_path / "p.svg") == 0
    assert "</svg>" in (tmp_path / "p.svg").read_text()


@pytest.mark.parametrize("device", ["/dev/stdout", "/dev/fd/3 3>&1"])
def test_a_device_is_appended_to(device, tmp_path):
    log = tmp_path / "log"
    log.write_bytes(b"old")
    line = f"{shlex.join(GATESIM)} table full_adder --format bits >> log -o {device}"
    subprocess.run(line, shell=True, check=True, cwd=tmp_path)
    assert log.read_bytes() == b"old" + bytes([0b10010110, 0b11101000])


def test_a_file_on_standard_input_is_not_replaced(tmp_path):
    rows = tmp_path / "rows.csv"
    rows.write_text("x0,x1,remark\n0,1,mine\n")
    with rows.open() as stream:
        words = [*GATESIM, "run", "xor", "--data", "-", "-o", rows]
        assert subprocess.run(words, stdin=stream, **PIPES).returncode == 2
    assert rows.read_text().endswith("mine\n")


def test_redirected_reports_are_utf8():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    result = subprocess.run([*GATESIM, "train", "-e", "not θ"], env=environment, **PIPES)
    assert "Weights:  θ" in result.stderr.decode()


@pytest.mark.parametrize(("words", "status"), [("table - <&-", 2), ("table xor >&- 2>&-", 0)])
def test_closed_standard_streams(words, status):
    result = subprocess.run(f"{shlex.join(GATESIM)} {words}", shell=True, **PIPES)
    assert result.returncode == status
    assert b"Traceback" not in result.stderr


def test_a_full_standard_output():
    with open("/dev/full", "wb") as full:
        result = subprocess.run([*GATESIM, "table", "xor"], stdout=full, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (2, b"standard output: No space left on device\n")


def test_a_failed_write_leaves_the_old_file(tmp_path):
    import resource

    target = tmp_path / "t.csv"
    target.write_text("old")
    result = subprocess.run(
        [*GATESIM, "table", "adder8", "-o", target],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6)),
        **PIPES,
    )
    assert result.returncode == 2
    assert b"cannot write" in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_write_leaves_the_old_file(tmp_path, stop):
    target = tmp_path / "t.txt"
    target.write_text("old")
    arguments = [*GATESIM, "table", "adder32", "--buses", "--rows", "0:", "-o", target]
    with subprocess.Popen(arguments, **PIPES) as process:
        while len(list(tmp_path.iterdir())) < 2 and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(stop)
        assert (process.stderr.read(), process.wait()) == (b"Interrupted.\n", 130)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_folder_that_is_not_there(command):
    result = command("table", "xor", "-o", "nowhere/t.csv")
    assert result.stderr == "cannot write nowhere/t.csv: there is no folder nowhere\n"


def test_writing_through_a_link_keeps_the_link_and_the_mode(command):
    Path("real.csv").touch(0o640)
    Path("link.csv").symlink_to("real.csv")
    command("table", "not", "-o", "link.csv")
    assert Path("real.csv").read_text().endswith("0,1\n1,0\n")
    assert Path("real.csv").stat().st_mode & 0o777 == 0o640


def test_a_terminal_that_is_not_utf8():
    main, terminal = os.openpty()
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    subprocess.run([*GATESIM, "table", "-e", "not θ"], stdout=terminal, env=environment, check=True)
    assert os.read(main, 100).startswith(b"\\u03b8 | y")
    os.close(main)
    os.close(terminal)


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example(command, name):
    assert f"  gatesim {name}" in command(name, "--help").stdout.partition("Example")[2]


def test_completion_offers_bundled_names():
    words = {"COMP_WORDS": "gatesim table half", "COMP_CWORD": "2"}
    environment = os.environ | words | {"_GATESIM_COMPLETE": "bash_complete"}
    assert b"plain,half_adder" in subprocess.check_output(GATESIM, env=environment)


@pytest.mark.parametrize(
    ("name", "format_"), [("table", "bits"), ("convert", "aig"), ("draw", "png")]
)
def test_binary_output_is_kept_off_a_terminal(name, format_):
    main, terminal = os.openpty()
    words = [*GATESIM, name, "xor", "--format", format_, "-o", "-"]
    result = subprocess.run(words, stdout=terminal, stderr=subprocess.PIPE)
    os.close(terminal)
    os.close(main)
    assert result.returncode == 2
    assert result.stderr.endswith(b"This format is binary, and needs -o FILE or a pipe.\n")
