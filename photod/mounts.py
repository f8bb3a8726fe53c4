"""Which file systems a folder lies on."""

from pathlib import Path
from typing import NamedTuple

import psutil

_NETWORK = ("nfs", "cifs", "smb", "afs", "ceph", "davfs", "fuse.sshfs", "fuse.rclone", "fuse.glusterfs", "fuse.gvfs")
_SHARED = ("9p", "virtiofs", "vboxsf", "fuse")  # changed from outside this kernel too


class Mount(NamedTuple):
    point: Path
    device: str
    kind: str

    @property
    def is_remote(self) -> bool:
        return self.kind.startswith(_NETWORK)

    @property
    def reports_changes(self) -> bool:
        return self.kind == "fuseblk" or not self.kind.startswith(_NETWORK + _SHARED)  # fuseblk: a local NTFS disk


def mounts_of(folder: Path) -> list[Mount]:
    """The mount that holds a folder, then those inside it."""
    mounts = {Path(row.mountpoint): row for row in psutil.disk_partitions(all=True)}
    holder = next((point for point in (folder, *folder.parents) if point in mounts), None)
    inside = [point for point in mounts if point != folder and point.is_relative_to(folder)]
    return [Mount(point, mounts[point].device, mounts[point].fstype) for point in filter(None, (holder, *inside))]
