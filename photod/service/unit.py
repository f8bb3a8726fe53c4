"""The systemd unit. The files in systemd/ are this text for a standard installation."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from photod.config import Config, cache_home, default_config_path, xdg_home
from photod.errors import PhotodError
from photod.operations.arguments import AnyPath, Paths, chosen_folders, real_path, real_paths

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

# Everything is read-only, the photos included, but for the paths that are named here.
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


@dataclass(frozen=True)
class Unit:
    path: Path
    watched: list[Path]
    writable: list[Path]


def install(config: Config, folders: Paths, config_path: AnyPath | None) -> Unit:
    """Write a user unit for this installation, with every path spelled out."""
    named, cache = real_paths(folders), cache_home()
    watched, own = chosen_folders(named, config), [config.catalog.parent, cache]
    for folder in watched:
        if folder.is_relative_to(config.catalog.parent):
            raise PhotodError(
                f"the service may write to the catalog's folder, and {folder} is in it; "
                "give the catalog a folder of its own, so that the photos stay read-only"
            )
    command: list[str | Path] = [sys.executable, "-m", "photod", "watch", *named, "--catalog", config.catalog]
    if config_path or default_config_path().exists():
        command += ["--config", real_path(config_path or default_config_path())]
    if config.features:
        command += ["--features", config.features]
    writable = [*own, config.library] if config.library and config.inbox else own
    for folder in writable[len(own) :]:
        if not folder.exists():
            folder.mkdir()  # the service cannot, since the folder above is read-only to it
    environment = _words([f"XDG_CACHE_HOME={cache.parent}", f"HF_HOME={cache}/hub", f"TMPDIR={cache}"])
    # With a dash, a folder that is missing, such as a library on an unplugged drive, does not fail the unit.
    text = _TEMPLATE.format(
        command=_words(command).replace("$", "$$"),
        identity=f"ExecStartPre=+mkdir -p -m 700 {_words(own).replace('$', '$$')}\nEnvironment={environment}",
        access=f"PrivateUsers=yes\nReadWritePaths={_words(f'-{folder}' for folder in writable)}",
        target="default.target",
    )
    path = xdg_home("XDG_CONFIG_HOME", ".config") / "systemd" / "user" / "photod.service"
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return Unit(path, watched, writable)


def standard_units() -> dict[str, str]:
    """By file name. Both take their folders from the config."""
    return {
        "user/photod.service": _TEMPLATE.format(
            command="%h/.local/bin/photod watch",
            identity="ExecStartPre=+mkdir -p -m 700 %h/.local/share/photod %h/.cache/photod\n"
            "Environment=HF_HOME=%h/.cache/photod/hub TMPDIR=%h/.cache/photod",
            access="PrivateUsers=yes\nReadWritePaths=-%h/.local/share/photod -%h/.cache/photod",
            target="default.target",
        ),
        "system/photod.service": _TEMPLATE.format(
            command="/usr/local/bin/photod watch --config /etc/photod.toml --catalog %S/photod/catalog.db",
            identity="User=photod\nEnvironment=XDG_CACHE_HOME=%C HF_HOME=%C/photod/hub TMPDIR=%C/photod",
            access="StateDirectory=photod\nStateDirectoryMode=0700\nCacheDirectory=photod\nCacheDirectoryMode=0700",
            target="multi-user.target",
        ),
    }
