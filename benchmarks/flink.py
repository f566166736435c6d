"""Installs Apache Flink in an environment of its own, and times queries in it."""

import shutil
import subprocess
import sys
from pathlib import Path

VERSION = "2.3.0"
# Flink listens on every interface, so it gets a network of its own that has only loopback.
_OWN_NETWORK = ["unshare", "--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


def flink_command(folder: Path, open_network: bool) -> list[str]:
    python = folder / "flink" / "bin" / "python"
    if not list(folder.glob(f"flink/lib/*/site-packages/apache_flink-{VERSION}.dist-info")):
        print(f"Installing Flink {VERSION}, which needs Java 17…", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder / "flink"], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", f"apache-flink=={VERSION}"], check=True)
    command = [str(python), str(Path(__file__).with_name("flink_job.py"))]
    if shutil.which("unshare") and not subprocess.run([*_OWN_NETWORK, "true"], capture_output=True).returncode:
        return [*_OWN_NETWORK, *command]
    if not open_network:
        sys.exit(
            "Flink listens on all interfaces, and `unshare --net` with `ip` (iproute2) cannot shut it in here. "
            "Pass --open-network to run it all the same, or --no-flink."
        )
    return command


def run_flink(flink: list[str], query: str, events: Path, output: Path, parallelism: int) -> float:
    """The seconds that the job took in a fresh Java process. Its results are files in the folder `output`."""
    shutil.rmtree(output, ignore_errors=True)
    command = [*flink, query, str(events), str(output), str(parallelism)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"Flink failed:\n{done.stderr[-4000:]}")
    return float(done.stdout.split()[-1])
