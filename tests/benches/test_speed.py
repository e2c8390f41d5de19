"""Runs benches/speed on a tiny tree, so that it keeps up with the program. No time is judged."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from benches.speed.features import FEATURES
from benches.speed.interfaces import INTERFACES

TOP = Path(__file__).parents[2]
PROGRAM = os.environ.get("FATHOM_BIN", str(TOP / "target/debug/fathom"))

SHAPES = """\
struct Shape {
  virtual int covered_area() { return 0; }
};
struct Square : public Shape {
  int covered_area() override { return 4; }
};
int scaled_length(int length, int factor) {
  return length * factor;
}
int doubled_length(int length) {
  printf("the length of %d is doubled\\n", length);
  return scaled_length(length, 2);
}
int border_length(int side) {
  return 2 * doubled_length(side);
}
"""


@pytest.fixture(scope="module")
def tree(tmp_path_factory: pytest.TempPathFactory) -> Path:
    root = tmp_path_factory.mktemp("tree")
    (root / "lib").mkdir()
    (root / "README.md").write_text("# Shapes\n")
    environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    git = ["git", "-C", str(root), "-c", "user.name=Tester", "-c", "user.email=test@example.test"]
    (root / "fathom.toml").write_text('index.revisions = ["v*"]\n')
    for tag, text in ("v1", SHAPES.replace("return 4", "return 0")), ("v2", SHAPES):
        (root / "lib/shapes.cpp").write_text(text)
        for step in ["init", "-q"], ["add", "-A"], ["commit", "-qm", "Measure the square"]:
            subprocess.run(git + step, env=environment, check=True)
        subprocess.run([*git, "tag", tag], env=environment, check=True)
    return root


def benchmark(tree: Path, *options: str | Path) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "benches.speed", tree, "--fathom", PROGRAM, *options]
    return subprocess.run(command, cwd=TOP, capture_output=True, text=True, check=False)


def test_every_feature_and_interface_gives_sane_answers(tree: Path) -> None:
    done = benchmark(tree, "--count", "1")
    assert done.returncode == 0, done.stdout + done.stderr
    rows = re.findall(r"^\| ([a-z-]+) \| ([a-z]+) \| 1 \|  \|", done.stdout, re.MULTILINE)
    assert {feature for feature, _ in rows} == {feature.name for feature in FEATURES}
    assert {interface for _, interface in rows} == set(INTERFACES)


def test_answers_from_the_index_of_other_code_are_wrong(tree: Path, tmp_path: Path) -> None:
    source, data = tmp_path / "source", tmp_path / "data"
    source.mkdir()
    (source / "other.cpp").write_text(SHAPES)
    subprocess.run([PROGRAM, "index", "--quiet", source, "--data", data], check=True)
    done = benchmark(tree, "--data", data, "--count", "1", "--features", "word")
    assert done.returncode == 1, done.stdout + done.stderr
    assert done.stdout.count("does not find lib/shapes.cpp") == 4
