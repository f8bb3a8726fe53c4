"""Telling systemd how the daemon is, as sd_notify(3) describes. Outside systemd this does nothing."""

import os
import socket
import time
from contextlib import suppress


class Notifier:
    def __init__(self) -> None:
        address = os.environ.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        self.heartbeat_seconds = int(os.environ.get("WATCHDOG_USEC") or 0) / 3e6 or float("inf")
        self._beat_at = 0.0

    def send(self, message: str) -> None:
        if self._address:
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel, suppress(OSError):
                channel.sendto(message.encode(), socket.MSG_DONTWAIT, self._address)

    def heartbeat(self) -> None:
        if time.monotonic() - self._beat_at >= self.heartbeat_seconds:
            self._beat_at = time.monotonic()
            self.send("WATCHDOG=1")
