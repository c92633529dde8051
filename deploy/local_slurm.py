"""A Slurm cluster of one node, from Debian's slurmctld, slurmd, slurm-client and munge."""

import getpass
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from deploy.services import LOOPBACK, environment, free_port, service

# The node claims more than it may have, so that it accepts the requests of a job configuration made for a cluster.
CONFIG = """\
ClusterName=ncclust
SlurmctldHost={host}({address})
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
JobCompType=jobcomp/filetxt
JobCompLoc={folder}/finished-jobs.txt
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
NodeName={host} NodeAddr={address} CPUs=16 RealMemory=65536
PartitionName=main Nodes=ALL Default=YES
"""


@contextmanager
def running_slurm() -> Iterator[Path]:
    """Start the cluster, and give the file that SLURM_CONF must name."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)  # munged insists that everyone can reach its socket
        config = _write_config(folder)
        variables = environment(SLURM_CONF=config)
        subprocess.run(("mungekey", "--keyfile", folder / "key-file"), check=True)
        munge_files = (f"--{file}={folder / file}" for file in ("key-file", "socket", "pid-file", "seed-file"))

        def node_is_idle() -> bool:
            return subprocess.run(("sinfo", "-ho", "%T"), env=variables, capture_output=True).stdout == b"idle\n"

        with (
            service(("munged", "-F", *munge_files), folder / "munged.log", variables, (folder / "socket").exists),
            service(("slurmctld", "-D"), folder / "slurmctld.log", variables),
            service(("slurmd", "-D"), folder / "slurmd.log", variables, node_is_idle),
        ):
            yield config


def completed_jobs(config: Path) -> int:
    return config.with_name("finished-jobs.txt").read_text().count("JobState=COMPLETED")


def _write_config(folder: Path) -> Path:
    config = folder / "slurm.conf"
    config.write_text(
        CONFIG.format(
            host=socket.gethostname().partition(".")[0],
            address=LOOPBACK,
            controller_port=free_port(),
            node_port=free_port(),
            user=getpass.getuser(),
            folder=folder,
        )
    )
    return config
