"""The installed command, in a process of its own."""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

COMMAND = shutil.which("exactmdp", path=sysconfig.get_path("scripts"))
# One state that pays 1 for ever: V = 1/(1 − γ), and V_k = (1 − γ^k)/(1 − γ).
LOOP = '{"discount": 0.5, "states": {"café": {"rêver": {"reward": 1, "to": "café"}}}}'


def run(*arguments, stdout=subprocess.PIPE, preexec_fn=None, **environment):
    return subprocess.run(
        [COMMAND, *arguments],
        env=os.environ | environment,
        stdout=stdout,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        preexec_fn=preexec_fn,
    )


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name
