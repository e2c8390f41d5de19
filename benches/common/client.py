"""Times requests on one HTTP connection."""

import http.client
import json
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

NATIVE_API = "/api/fathom/v1/"
JSON_HEADERS = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}


@dataclass(frozen=True)
class Reply:
    milliseconds: float
    status: int
    text: str
    # Where a redirect leads.
    location: str

    def json(self) -> Any:
        if self.status != 200:
            raise RuntimeError(f"status {self.status}: {self.text[:200]}")
        return json.loads(self.text)


def target_of(route: str, parameters: Mapping[str, object]) -> str:
    return quote(route) + (f"?{urlencode(parameters)}" if parameters else "")


class Client:
    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        self.url, self.prefix = url.rstrip("/"), parts.path.rstrip("/")
        self.connection = http.client.HTTPConnection(parts.netloc)

    def get(self, route: str, /, **parameters: object) -> Reply:
        return self.send("GET", target_of(route, parameters), None, {})

    def post(self, route: str, body: object) -> Reply:
        return self.send("POST", route, json.dumps(body).encode(), JSON_HEADERS)

    def api(self, endpoint: str, /, **parameters: object) -> Any:
        """An answer of Fathom's native API."""
        return self.get(NATIVE_API + endpoint, **parameters).json()

    def send(self, method: str, target: str, body: bytes | None, headers: dict[str, str]) -> Reply:
        try:
            return self.exchange(method, target, body, headers)
        except (BrokenPipeError, ConnectionResetError):
            # Servers close a connection that has been idle.
            return self.exchange(method, target, body, headers)

    def exchange(
        self, method: str, target: str, body: bytes | None, headers: dict[str, str]
    ) -> Reply:
        try:
            if not self.connection.sock:
                self.connection.connect()
            started = time.perf_counter()
            self.connection.request(method, self.prefix + target, body, headers)
            response = self.connection.getresponse()
            content = response.read()
            milliseconds = 1000 * (time.perf_counter() - started)
        except BaseException:
            # The rest of this answer must not be taken for the next one.
            self.connection.close()
            raise
        text = content.decode(errors="replace")
        return Reply(milliseconds, response.status, text, response.getheader("Location", ""))
