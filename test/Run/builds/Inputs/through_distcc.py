"""Compiles a file directly and through a distcc server of its own, on a free loopback port.

Usage: through_distcc.py BUILD SOURCE   (writes direct.o and remote.o)
"""
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

build, source = sys.argv[1:]
with socket.socket() as probe:
    probe.bind(("127.0.0.1", 0))
    port = probe.getsockname()[1]

# Started by root, distccd becomes an unprivileged user, who must be able to use this folder.
with tempfile.TemporaryDirectory(dir="/tmp") as home:
    os.chmod(home, 0o1777)
    subprocess.check_call(["cmake", "--install", build, "--prefix", home])
    wrapper = Path(home, "tessera-clang")
    wrapper.write_text(f'#!/bin/sh\nexec {shutil.which("clang")} --config={home}/tessera.cfg "$@"')
    wrapper.chmod(0o755)
    Path(home, "allowed").write_text(f"{wrapper}\n")
    os.environ.update(
        PATH=f"{home}:{os.environ['PATH']}", TMPDIR=home, DISTCC_CMDLIST=f"{home}/allowed",
        DISTCC_DIR=home, DISTCC_HOSTS=f"127.0.0.1:{port}", DISTCC_FALLBACK="0")

    server = subprocess.Popen(
        ["distccd", "--daemon", "--no-detach", "--jobs=1", "--listen=127.0.0.1", f"--port={port}",
         "--allow=127.0.0.1", "--log-stderr", "--lifetime=120"])
    try:
        for _ in range(100):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        command = [wrapper.name, "-O2", "-c", source, "-o"]
        subprocess.check_call([*command, "direct.o"])
        subprocess.check_call(["distcc", *command, "remote.o"])
    finally:
        server.terminate()
        server.wait()
