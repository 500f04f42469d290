"""A real one-node Slurm in a temporary folder, with its own munge key, on loopback."""

import getpass
import os
import shutil
import socket
import subprocess
from contextlib import ExitStack, contextmanager

from tests.running import wait_for

CONFIG = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
ReturnToService=2
KillWait=5
# Without slurmdbd, squeue is the only record of a finished job.
MinJobAge=86400
NodeName={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=16000
PartitionName=test Nodes=ALL Default=YES MaxTime=INFINITE State=UP
"""


def free_ports(count):
    with ExitStack() as stack:
        servers = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [server.getsockname()[1] for server in servers]


@contextmanager
def cluster(folder):
    """Yield the environment in which Slurm's commands reach this cluster, and no other."""
    for name in ("state", "spool", "bin"):
        (folder / name).mkdir()
    key = folder / "munge.key"
    key.touch(0o600)
    key.write_bytes(os.urandom(128))
    host = socket.gethostname().split(".")[0]
    text = CONFIG.format(host=host, ports=free_ports(2), user=getpass.getuser(), folder=folder)
    (folder / "slurm.conf").write_text(text)
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("SLURM", "SBATCH"))}
    # SLURM_CONF does not reach the srun inside a job, so each command is given it again.
    for name in ("srun", "sbatch", "scontrol", "sinfo", "squeue", "scancel"):
        script = f'#!/bin/sh\nSLURM_CONF={folder}/slurm.conf exec {shutil.which(name)} "$@"\n'
        (folder / "bin" / name).touch(0o755)
        (folder / "bin" / name).write_text(script)
    path = f"{folder}/bin:{os.environ['PATH']}:/usr/sbin"
    environment = inherited | {"SLURM_CONF": str(folder / "slurm.conf"), "PATH": path}

    def ask(*command):
        return subprocess.run(command, env=environment, capture_output=True, text=True).stdout

    def stop(daemon):
        daemon.terminate()
        try:
            daemon.wait(20)
        except subprocess.TimeoutExpired:
            daemon.kill()

    def cancel_jobs():
        ask("scancel", "--partition=test")
        wait_for(lambda: not ask("squeue", "--noheader"), "the jobs to end")

    with ExitStack() as stack:

        def start(*command):
            log = stack.enter_context((folder / f"{command[0]}.log").open("w"))
            stack.callback(stop, subprocess.Popen(command, env=environment, stdout=log, stderr=log))

        files = [f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed")]
        start("munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *files)
        wait_for((folder / "munge.socket").exists, "munged")
        start("slurmctld", "-D")
        start("slurmd", "-D")
        wait_for(lambda: "idle" in ask("sinfo", "--noheader"), f"the node (logs: {folder})")
        stack.callback(cancel_jobs)
        yield environment
