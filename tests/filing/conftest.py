import subprocess

import pytest


@pytest.fixture
def mount():
    """Mounts a small file system of its own on a folder, as a card would be."""
    mounted = []

    def mount(folder, size="8m"):
        folder.mkdir(parents=True, exist_ok=True)
        if subprocess.run(
            ["mount", "-t", "tmpfs", "-o", f"size={size}", "card", folder], capture_output=True
        ).returncode:
            pytest.skip("needs the right to mount")
        mounted.append(folder)
        return folder

    yield mount
    for folder in mounted:
        subprocess.run(["umount", "--lazy", folder], capture_output=True)
