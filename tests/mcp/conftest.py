"""A small repository, its index and its server, and clients of them."""

import os
import subprocess
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

PROGRAM = os.environ.get("FATHOM_BIN", str(Path(__file__).parents[2] / "target/debug/fathom"))

SHAPES = """\
struct Shape {
  /// How much it covers.
  virtual int area() { return 0; }
};
struct Field {
  int area() { return 9; }
};
"""
MAIN = """\
#include "shapes.h"
int total(Shape &shape, Field &field) {
  int sum = shape.area();
  return sum;
}
int guess() { return unknown().area(); }
"""
DISKS = """\
struct Disk { virtual void sync() = 0; };
struct MockDisk : Disk { void sync() override {} void rewind() {} };
struct Tape : Disk { void sync() override {} void rewind() {} };
"""
MANY_FILES = 45
LONG_LINES = 3000


@dataclass
class Project:
    source: Path
    data: Path

    def write(self, path: str, text: str) -> None:
        file = self.source / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")

    def git(self, *args: str) -> None:
        identity = ["-c", "user.name=Al Ash", "-c", "user.email=al@example.test"]
        environment = {
            "PATH": os.environ["PATH"],
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_AUTHOR_DATE": "2024-03-01T12:00:00Z",
        }
        subprocess.run(["git", *identity, *args], cwd=self.source, env=environment, check=True)

    def commit(self, message: str) -> None:
        self.git("add", "-A")
        self.git("commit", "-q", "-m", message)

    def index(self, *flags: str) -> None:
        command = [PROGRAM, "index", "-q", str(self.source), "--data", str(self.data), *flags]
        subprocess.run(command, check=True)

    def over_stdio(self) -> StdioServerParameters:
        return StdioServerParameters(command=PROGRAM, args=["mcp", "--data", str(self.data)])


@pytest.fixture(scope="session")
def anyio_backend() -> str:
    return "asyncio"


@pytest.fixture(scope="session")
def project(tmp_path_factory: pytest.TempPathFactory) -> Project:
    project = Project(tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("data"))
    project.write("lib/shapes.h", SHAPES)
    project.write("lib/main.cpp", MAIN)
    project.write("disks.h", DISKS)
    for number in range(MANY_FILES):
        project.write(f"many/{number:02}.txt", "needle\n" * 7)
    project.write("long.c", "int big(void) {\n" + "  big();\n" * LONG_LINES + "}\n")
    project.write("wide.txt", "é " * 100_000 + "pin " + "é " * 100_000)
    project.git("init", "-q", "-b", "main")
    project.commit("Add the shapes")
    project.git("tag", "v1")
    project.write("lib/main.cpp", MAIN.replace("return sum;", "return sum + field.area();"))
    project.commit("Count the field\n\nIt was forgotten.")
    project.index("--revisions", "v*")
    return project


@pytest.fixture(scope="session")
def site(project: Project) -> Iterator[str]:
    """The address of a server's home page."""
    place = ["--listen", "127.0.0.1:0", "--prefix", "/code"]
    command = [PROGRAM, "serve", "--data", str(project.data), *place]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout is not None
        yield server.stdout.readline().split()[-1]
        server.terminate()


@pytest.fixture(
    scope="module",
    params=["stdio auto", "stdio legacy", "http auto", "http legacy", "relay auto"],
)
async def client(
    request: pytest.FixtureRequest, project: Project, site: str
) -> AsyncIterator[Client]:
    """A client on each transport, of the newest protocol and of the one with a handshake."""
    transport, mode = request.param.split()
    servers: dict[str, StdioServerParameters | str] = {
        "stdio": project.over_stdio(),
        "http": f"{site}mcp",
        "relay": StdioServerParameters(command=PROGRAM, args=["mcp", "--server", site]),
    }
    async with Client(servers[transport], mode=mode, read_timeout_seconds=120) as client:
        yield client
