"""Closes a gap in libfaketime 0.9.10, the version in Debian 12.

It does not translate the deadline of `sem_clockwait`, on which Python builds its timed locks, and at a higher speed
`sem_timedwait` fares no better. So `Event.wait(60)`, the heart of many a polling loop, would never return, and a sound
connector would seem to lose punches.
"""

import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

WARNING = (
    "No C compiler (`cc`) works here. Without one, a timed wait on a Python lock, event or queue never ends under"
    " libfaketime 0.9.10, which may be why a target stops polling."
)
_SOURCE = b"""
#define _GNU_SOURCE
#include <dlfcn.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int sem_clockwait(sem_t *semaphore, clockid_t clock, const struct timespec *deadline) {
    static int (*wait)(sem_t *, clockid_t, const struct timespec *);
    if (!wait) wait = dlsym(dlopen("libc.so.6", RTLD_LAZY), "sem_clockwait");
    struct timespec faked, real;
    clock_gettime(clock, &faked);
    syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &real);
    double left = (deadline->tv_sec - faked.tv_sec) + (deadline->tv_nsec - faked.tv_nsec) / 1e9;
    double end = real.tv_sec + real.tv_nsec / 1e9 + (left > 0 ? left / SPEED : 0);
    real.tv_sec = end;
    real.tv_nsec = (end - real.tv_sec) * 1e9;
    return wait(semaphore, CLOCK_MONOTONIC, &real);
}

int sem_timedwait(sem_t *semaphore, const struct timespec *deadline) {
    return sem_clockwait(semaphore, CLOCK_REALTIME, deadline);
}
"""


@cache
def library(speed: float) -> bytes | None:
    """A library to preload ahead of libfaketime; None if it cannot be built."""
    with TemporaryDirectory() as folder:
        built = Path(folder, "timed-waits.so")
        try:
            command = ["cc", "-shared", "-fPIC", f"-DSPEED={speed}", "-o", str(built), "-x", "c", "-"]
            subprocess.run(command, input=_SOURCE, capture_output=True, check=True)
        except (OSError, subprocess.CalledProcessError):
            return None
        return built.read_bytes()
