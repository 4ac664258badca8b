"""Frames over a loopback socket: a 4-byte little-endian length, then that many bytes."""

import contextlib
import socket
import time
from collections.abc import Callable

from gdqn.errors import GdqnError

HOST = "127.0.0.1"
MAX_FRAME_BYTES = 256 * 2**20
# How often a wait looks up to see whether the game is still there, in seconds.
WATCH_INTERVAL = 0.1
# A game that does not set TCP_NODELAY holds a message back until its length has been
# acknowledged, which systems put off for 40 ms or more. Only Linux can be told not to.
QUICKACK = getattr(socket, "TCP_QUICKACK", None)
HELD_BACK_SECONDS = 0.03


class GameLost(GdqnError):
    """The game has exited, frozen or hung up."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"{cause} {remedy}")
        self.cause, self.remedy = cause, remedy


class Wire:
    """Listens from the moment it is made, so that a game may dial before anyone waits for it."""

    def __init__(self, port: int, timeout: float | None, watch: Callable[[], None]) -> None:
        """Port 0 takes a free port. `watch` is called during waits, and raises to end them."""
        try:
            self._socket = socket.create_server((HOST, port))
        except OSError as error:
            raise GdqnError(
                f"Cannot listen on port {port} ({error.strerror}). Stop the other trainer, or "
                "choose a port with --set port=N and give the game the same one."
            ) from None
        self._socket.settimeout(WATCH_INTERVAL)
        self.port: int = self._socket.getsockname()[1]
        self._timeout = timeout
        self._watch = watch
        self._accepted = False
        # How many messages in a row came long after their length.
        self.held_back = 0
        # Turn it off for a game that is known to send without delay.
        self.hurries_sender = True

    def fileno(self) -> int:
        return self._socket.fileno()

    def accept(self) -> None:
        started = time.monotonic()
        while True:
            try:
                connection, _ = self._socket.accept()
                break
            except TimeoutError:
                self._check(
                    started,
                    "The game did not connect within {:g} s.",
                    "Its main scene needs a Sync node in training mode or a GdqnTrainerLink, and "
                    "an agent. For a game that loads slowly, raise reply_timeout.",
                )
        self._socket.close()
        self._socket, self._accepted = connection, True
        connection.settimeout(WATCH_INTERVAL)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def send(self, body: bytes) -> None:
        self._transfer(self._socket.send, memoryview(_framed(body)))

    def receive(self) -> bytearray:
        if QUICKACK and self.hurries_sender:
            with contextlib.suppress(OSError):
                self._socket.setsockopt(socket.IPPROTO_TCP, QUICKACK, 1)
        length = int.from_bytes(self._read(4), "little")
        if length > MAX_FRAME_BYTES:
            raise GdqnError(
                f"The game announced a message of {length:,} bytes; the limit is "
                f"{MAX_FRAME_BYTES:,}. Check that it is a Godot RL game, or use fewer agents."
            )
        started = time.monotonic()
        body = self._read(length)
        is_late = time.monotonic() - started > HELD_BACK_SECONDS
        self.held_back = self.held_back + 1 if is_late else 0
        return body

    def send_farewell(self, farewell: bytes) -> None:
        """Never waits: it goes only if it can go at once."""
        if self._accepted:
            with contextlib.suppress(OSError):
                self._socket.send(_framed(farewell))

    def close(self, patience: float = 0) -> None:
        """Gives the game this many seconds to hang up. Cut off in mid-step, it prints errors."""
        deadline = time.monotonic() + patience
        while self._accepted and time.monotonic() < deadline:
            try:
                if not self._socket.recv(2**16):
                    break
            except TimeoutError:
                continue
            except OSError:
                break
        self._socket.close()

    def _read(self, length: int) -> bytearray:
        body = bytearray(length)
        self._transfer(self._socket.recv_into, memoryview(body))
        return body

    def _transfer(self, move: Callable[[memoryview], int], rest: memoryview) -> None:
        started = time.monotonic()
        while rest:
            try:
                count = move(rest)
            except TimeoutError:
                self._check(
                    started,
                    "The game has not answered for {:g} s.",
                    "Look for an endless loop in it, or raise reply_timeout.",
                )
                continue
            except OSError:
                count = 0
            if not count:
                raise GameLost("The game stopped.", "Run it by itself to see why.")
            rest = rest[count:]

    def _check(self, started: float, complaint: str, remedy: str) -> None:
        self._watch()
        if self._timeout and time.monotonic() - started > self._timeout:
            raise GameLost(complaint.format(self._timeout), remedy)


def _framed(body: bytes) -> bytes:
    return len(body).to_bytes(4, "little") + body
