"""Builds a package with no network: make_package.py wheel|conda NAME VERSION FOLDER.

A wheel has a module, and a conda package a program, that gives the version.
"""
import hashlib
import io
import json
import pathlib
import sys
import tarfile
import zipfile

kind, name, version, folder = sys.argv[1:]


def wheel(folder):
    info = f"{name}-{version}.dist-info"
    files = {
        f"{name}/__init__.py": f"K = '{version}'\n",
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)


def conda(folder):
    index = dict(name=name, version=version, build="0", build_number=0, depends=[], subdir="noarch", noarch="generic")
    program = f"#!/bin/sh\necho {version}\n"
    listed = dict(_path=f"bin/{name}", path_type="hardlink", size_in_bytes=len(program))
    files = {
        f"bin/{name}": program,
        "info/index.json": json.dumps(index),
        "info/paths.json": json.dumps(dict(paths=[listed], paths_version=1)),
    }
    folder.mkdir(parents=True, exist_ok=True)
    package = folder / f"{name}-{version}-0.tar.bz2"
    with tarfile.open(package, "w:bz2") as archive:
        for path, text in files.items():
            member = tarfile.TarInfo(path)
            member.size, member.mode = len(text), 0o755
            archive.addfile(member, io.BytesIO(text.encode()))
    repodata = folder / "repodata.json"
    packages = json.loads(repodata.read_text())["packages"] if repodata.exists() else {}
    data = package.read_bytes()
    packages[package.name] = dict(index, size=len(data), sha256=hashlib.sha256(data).hexdigest())
    repodata.write_text(json.dumps(dict(packages=packages)))


if kind == "wheel":
    wheel(pathlib.Path(folder))
else:
    conda(pathlib.Path(folder, "noarch"))
