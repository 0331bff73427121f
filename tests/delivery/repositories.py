"""A working repository whose origin is a bare one beside it."""

import subprocess


def git(folder, *arguments):
    identity = ["-c", "user.name=Tests", "-c", "user.email=tests@example.org"]
    return subprocess.check_output(["git", "-C", folder, *identity, *arguments]).decode("latin-1").strip()


def repositories(folder):
    work, origin = folder / "work", folder / "origin.git"
    git(folder, "init", "--quiet", "--bare", "--initial-branch=main", origin)
    git(folder, "init", "--quiet", "--initial-branch=main", work)
    git(work, "remote", "add", "origin", "../origin.git")
    return work, origin
