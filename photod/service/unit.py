"""The systemd unit. The files in systemd/ are this text for a standard installation."""

from collections.abc import Iterable, Sequence
from pathlib import Path

_TEMPLATE = """\
[Unit]
Description=photod: orient, tag and de-duplicate photos
StartLimitIntervalSec=0

[Service]
Type=notify
ExecStart={command}
ExecReload=kill -HUP $MAINPID
{identity}
# The first start downloads the model.
TimeoutStartSec=20min
TimeoutStopSec=10
WatchdogSec=10min
Restart=on-failure
RestartSec=30
RestartPreventExitStatus=2
KillMode=mixed
OOMPolicy=continue
SyslogIdentifier=photod

Nice=15
CPUSchedulingPolicy=batch
CPUWeight=20
IOSchedulingClass=idle

# Everything is read-only, the photos included, but for the catalog's folder and the cache.
ProtectSystem=strict
ProtectHome=read-only
{access}
UMask=0077
NoNewPrivileges=yes
LockPersonality=yes
RestrictNamespaces=yes
RestrictSUIDSGID=yes
RestrictAddressFamilies=AF_UNIX AF_INET AF_INET6
SystemCallArchitectures=native

[Install]
WantedBy={target}
"""


def _quoted(word: str | Path) -> str:
    """As systemd.syntax(7) reads it back, whatever bytes it holds."""
    text = "".join(
        f"\\x{ord(char) & 0xFF:02x}" if char < " " or "\udc80" <= char <= "\udcff" else char
        for char in str(word).replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%")
    )
    return f'"{text}"'


def _words(words: Iterable[str | Path]) -> str:
    return " ".join(map(_quoted, words))


def user_unit(command: Sequence[str | Path], catalog_folder: Path, cache: Path) -> str:
    """For one installation, with every path spelled out."""
    environment = _words([f"XDG_CACHE_HOME={cache.parent}", f"HF_HOME={cache}/hub", f"TMPDIR={cache}"])
    return _TEMPLATE.format(
        command=_words(command).replace("$", "$$"),
        identity=f"Environment={environment}",
        access=f"PrivateUsers=yes\nReadWritePaths={_words([catalog_folder, cache])}",
        target="default.target",
    )


def standard_units() -> dict[str, str]:
    """By file name. Both take their folders from the config."""
    return {
        "user/photod.service": _TEMPLATE.format(
            command="%h/.local/bin/photod watch",
            identity="ExecStartPre=+mkdir -p -m 700 %h/.local/share/photod %h/.cache/photod\n"
            "Environment=HF_HOME=%h/.cache/photod/hub TMPDIR=%h/.cache/photod",
            access="PrivateUsers=yes\nReadWritePaths=%h/.local/share/photod %h/.cache/photod",
            target="default.target",
        ),
        "system/photod.service": _TEMPLATE.format(
            command="/usr/local/bin/photod watch --config /etc/photod.toml --catalog %S/photod/catalog.db",
            identity="User=photod\nEnvironment=XDG_CACHE_HOME=%C HF_HOME=%C/photod/hub TMPDIR=%C/photod",
            access="StateDirectory=photod\nStateDirectoryMode=0700\nCacheDirectory=photod\nCacheDirectoryMode=0700",
            target="multi-user.target",
        ),
    }
