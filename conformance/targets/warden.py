"""Runs a command, and sees to it that nothing which the command started outlives it or the harness.

This is a script: `warden.py LIFELINE COMMAND...`, where LIFELINE is the reading end of a pipe. A byte on it asks the
command to stop, and its closing kills it, which also happens if the harness itself is killed. It starts once for
each poll, so it imports as little as it can.
"""

import _signal  # type: ignore[import-not-found]
import _thread
import os
import sys

PRELOAD = "PUNCHBENCH_PRELOAD"  # becomes the command's LD_PRELOAD, which must not apply to the warden
_PR_SET_CHILD_SUBREAPER = 36


def descendants(ancestor: int) -> list[int]:
    """On Linux."""
    children: dict[int, list[int]] = {}
    for pid in filter(str.isdigit, os.listdir("/proc")):
        try:
            with open(f"/proc/{pid}/stat", "rb") as file:
                children.setdefault(int(file.read().rpartition(b")")[2].split()[1]), []).append(int(pid))
        except (OSError, IndexError):
            continue  # it has just ended
    found = [ancestor]
    for parent in found:
        found += children.pop(parent, [])
    return found[1:]


def _send(pid: int, signal: int) -> None:
    try:  # noqa: SIM105
        os.kill(pid, signal)
    except OSError:
        pass


def _obey(lifeline: int, group: int) -> None:
    while os.read(lifeline, 1):
        _send(-group, _signal.SIGTERM)
    _send(-group, _signal.SIGKILL)


def _kill_the_rest(group: int) -> None:
    _send(-group, _signal.SIGKILL)
    try:
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                for pid in descendants(os.getpid()):
                    _send(pid, _signal.SIGKILL)
                os.wait()
    except ChildProcessError:
        return


def main(lifeline: int, command: list[str]) -> int:
    os.set_inheritable(lifeline, False)
    if sys.platform == "linux":
        import ctypes

        # Orphans become ours, so that one which leaves the process group is still found.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    if PRELOAD in os.environ:
        os.environ["LD_PRELOAD"] = os.environ.pop(PRELOAD)
    ignored_here = (_signal.SIGINT, _signal.SIGPIPE, _signal.SIGXFSZ)
    try:
        child = os.posix_spawnp(command[0], command, os.environ, setpgroup=0, setsigdef=ignored_here)
    except OSError as error:
        print(f"cannot run {command[0]}: {error.strerror}", file=sys.stderr)
        return 127
    _thread.start_new_thread(_obey, (lifeline, child))
    while (ended := os.wait())[0] != child:
        pass
    _kill_the_rest(child)
    code = os.waitstatus_to_exitcode(ended[1])
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    os._exit(main(int(sys.argv[1]), sys.argv[2:]))
